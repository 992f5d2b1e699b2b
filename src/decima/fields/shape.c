#include "decima/fields/shape.h"

#include <ctype.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "decima/fields/values.h"

#define LUA_SIGNATURE "\x1BLuaQ"

enum {
    MAX_LUA_PREAMBLE = 70000,
    LUA_HEADER_SIZE = 12,
    LUA_BYTE_ORDER_AT = 6,
};

static void skip_lua_function(struct decoder *decoder, unsigned depth)
{
    enum {
        NIL = 0,
        BOOLEAN = 1,
        NUMBER = 3,
        STRING = 4,
    };
    struct cursor *in = decoder->in;
    if (depth > MAX_VALUE_DEPTH)
        cursor_fail(in, "Lua functions are nested past the limit of %d", MAX_VALUE_DEPTH);
    shape_skip(decoder, "B 12 {4}");
    for (size_t left = cursor_count(in, cursor_u32(in), 1, "constants"); left > 0 && cursor_ok(in);
         left--) {
        uint8_t tag = cursor_u8(in);
        if (tag == STRING)
            cursor_skip(in, cursor_u32(in));
        else if (tag == NIL || tag == BOOLEAN || tag == NUMBER)
            cursor_skip(in, tag == NUMBER ? 4 : tag);
        else
            cursor_fail(in, "a Lua constant has the unknown tag %u", tag);
    }
    for (size_t left = cursor_count(in, cursor_u32(in), 1, "functions"); left > 0 && cursor_ok(in);
         left--)
        skip_lua_function(decoder, depth + 1);
    shape_skip(decoder, "{4} {B 8} {B}");
}

static void skip_lua_chunk(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    struct bytes header = cursor_bytes(in, LUA_HEADER_SIZE);
    if (!bytes_start_with(header, LUA_SIGNATURE)) {
        cursor_fail(in, "a Lua 5.1 chunk was expected");
        return;
    }
    enum byte_order outer = in->order;
    in->order = header.data[LUA_BYTE_ORDER_AT] != 0 ? ORDER_LITTLE : ORDER_BIG;
    skip_lua_function(decoder, 0);
    in->order = outer;
}

static void skip_lua_preamble(struct decoder *decoder)
{
    struct cursor *in = decoder->in;
    uint64_t start = cursor_offset(in);
    struct bytes ahead = cursor_bytes(in, MIN(cursor_remaining(in), MAX_LUA_PREAMBLE));
    const uint8_t *chunk = memmem(ahead.data, ahead.size, LUA_SIGNATURE, strlen(LUA_SIGNATURE));
    cursor_seek(in, start + (uint64_t)(chunk ? chunk - ahead.data : 0));
    decoder->hit_unknown_layout = !chunk;
}

static const char *after_bracket(const char *shape)
{
    for (int depth = 1; depth > 0; shape++)
        depth += (strchr("[{(", *shape) != NULL) - (strchr("]})", *shape) != NULL);
    return shape;
}

static const char *skip_repeated(struct decoder *decoder, const char *body, uint64_t count)
{
    size_t left = cursor_count(decoder->in, count, 1, "elements");
    for (; left > 0 && cursor_ok(decoder->in); left--)
        shape_skip(decoder, body);
    return after_bracket(body);
}

static const char *skip_item(struct decoder *decoder, const char *shape)
{
    struct cursor *in = decoder->in;
    char *end;
    if (isdigit((unsigned char)*shape)) {
        cursor_skip(in, strtoul(shape, &end, 10));
        return end;
    }
    switch (*shape++) {
    case 'A':
        cursor_align(in, (unsigned)strtoul(shape, &end, 10));
        return end;
    case '[':
        return skip_repeated(decoder, shape, values_read_count(decoder));
    case '{':
        return skip_repeated(decoder, shape, cursor_u32(in));
    case '(':
        return skip_repeated(decoder, shape, decoder->tail_count);
    case 'S':
        values_read_string(decoder, NULL);
        break;
    case 'R':
        values_read_reference(decoder);
        break;
    case 'B':
        cursor_skip(in, cursor_u32(in));
        break;
    case 'L':
        skip_lua_chunk(decoder);
        break;
    case 'P':
        skip_lua_preamble(decoder);
        break;
    default:
        break;
    }
    return shape;
}

bool shape_skip(struct decoder *decoder, const char *shape)
{
    while (*shape != '\0' && !strchr("]})", *shape))
        shape = skip_item(decoder, shape);
    return cursor_ok(decoder->in);
}
