/*
 *     HIRC     u32 count; each object is a u8 type, a u32 size, and in that a u32 id and:
 *     event    a count, and that many u32 actions
 *     action   u8 scope, u8 kind, u32 target
 *     sound    u32 plug-in, u8 storage, u32 media id, its sizes, the plug-in's data, the node part
 *     a container has only the node part: its effects, u32 bus, u32 parent, and more
 */
#include "wwise/objects.h"

#include "base/memory.h"
#include "format/document_errors.h"

enum {
    FIRST_VERSION = 113,
    LAST_WITH_WORD_COUNTS = 122,
    LAST_WITHOUT_METADATA = 136,
    LAST_WITH_LONG_EFFECTS = 145,
    LAST_WITHOUT_CACHE_ID = 150,
    LAST_VERSION = 154,

    EFFECT_SIZE = 6,
    PLUGIN_KIND_MASK = 0xF,
    SOURCE_PLUGIN = 2,
    HAS_MORE_BITS = 0x80,
};

enum object_type {
    SOUND = 2,
    ACTION,
    EVENT,
    RANDOM,
    SWITCH,
    MIXER,
    LAYERS = 9,
};

static void put_node(struct json *json, struct cursor *in, uint32_t version)
{
    bool has_long_effects = version <= LAST_WITH_LONG_EFFECTS;
    cursor_skip(in, 1);
    unsigned effect_count = cursor_u8(in);
    if (effect_count > 0)
        cursor_skip(in, 1 + effect_count * (EFFECT_SIZE + has_long_effects));
    if (version > LAST_WITHOUT_METADATA) {
        cursor_skip(in, 1);
        cursor_skip(in, (uint64_t)cursor_u8(in) * EFFECT_SIZE);
    }
    cursor_skip(in, has_long_effects);
    json_put_number(json, "bus", cursor_u32(in));
    json_put_number(json, "parent", cursor_u32(in));
}

static void put_sound(struct json *json, struct cursor *in, uint32_t version)
{
    static const char *const storages[] = {"memory", "prefetch", "stream"};
    uint32_t plugin = cursor_u32(in);
    json_put_enum(json, "storage", storages, COUNT_OF(storages), cursor_u8(in));
    json_put_number(json, "media", cursor_u32(in));
    cursor_skip(in, (version > LAST_WITHOUT_CACHE_ID ? 2 : 1) * sizeof(uint32_t) + 1);
    if ((plugin & PLUGIN_KIND_MASK) == SOURCE_PLUGIN)
        cursor_skip(in, cursor_u32(in));
    put_node(json, in, version);
}

static void put_action(struct json *json, struct cursor *in)
{
    static const char *const kinds[] = {NULL, "stop", "pause", "resume", "play"};
    cursor_skip(in, 1);
    json_put_enum(json, "action", kinds, COUNT_OF(kinds), cursor_u8(in));
    json_put_number(json, "target", cursor_u32(in));
}

/* Seven bits a byte, the highest first. */
static uint64_t read_short_count(struct cursor *in)
{
    uint64_t count = 0;
    for (uint8_t byte = HAS_MORE_BITS; byte & HAS_MORE_BITS && count <= UINT32_MAX;) {
        byte = cursor_u8(in);
        count = count * HAS_MORE_BITS + byte % HAS_MORE_BITS;
    }
    return count;
}

static void put_event(struct json *json, struct cursor *in, uint32_t version)
{
    uint64_t stated = version <= LAST_WITH_WORD_COUNTS ? cursor_u32(in) : read_short_count(in);
    json_put_line_array(json, "actions");
    for (size_t left = cursor_count(in, stated, sizeof(uint32_t), "actions"); left > 0; left--)
        json_number(json, cursor_u32(in));
    json_end_array(json);
}

static void write_object(struct document *document, struct cursor *in, uint8_t type,
                         uint32_t version)
{
    static const char *const types[] = {
        [SOUND] = "sound",   [ACTION] = "action", [EVENT] = "event",   [RANDOM] = "random",
        [SWITCH] = "switch", [MIXER] = "mixer",   [LAYERS] = "layers",
    };
    struct json *json = document->json;
    json_begin_line_object(json);
    json_put_enum(json, "type", types, COUNT_OF(types), type);
    struct json_mark mark = json_mark(json);
    if (type == SOUND)
        put_sound(json, in, version);
    else if (type == ACTION)
        put_action(json, in);
    else if (type == EVENT)
        put_event(json, in, version);
    else if (type < COUNT_OF(types) && types[type])
        put_node(json, in, version);
    document_recover(document, &mark);
    json_end_object(json);
}

void objects_put(struct document *document, struct cursor *in, struct range section,
                 uint32_t version)
{
    if (section.size > 0 && (version < FIRST_VERSION || version > LAST_VERSION)) {
        document_unsupported(document, "objects are decoded only in versions %d to %d",
                             FIRST_VERSION, LAST_VERSION);
        return;
    }
    uint64_t end = section.offset + section.size;
    cursor_reset(in, section.offset, end);
    uint32_t count = section.size > 0 ? cursor_u32(in) : 0;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "objects");
    for (; count > 0 && document_ok(document); count--) {
        uint8_t type = cursor_u8(in);
        uint64_t size = cursor_count(in, cursor_u32(in), 1, "bytes of an object");
        uint64_t start = cursor_offset(in);
        if (!cursor_ok(in))
            break;
        cursor_reset(in, start, start + size);
        uint32_t id = cursor_u32(in);
        if (!cursor_ok(in))
            break;
        key_set_write_number(&keys, document->json, id);
        write_object(document, in, type, version);
        if (document_ok(document))
            cursor_reset(in, start + size, end);
    }
    json_end_object(document->json);
}
