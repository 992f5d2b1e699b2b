/*
 * A segment of Mermaid or Selkie, which share one format. It is decoded in halves of 64 KiB:
 *
 *     arrays    literals, commands
 *     u16       how many commands the first half has, if there is a second
 *     near      u16 count and u16 distances; or 0xFFFF, and arrays of their high and low bytes
 *     u24       how many far offsets each half has, 12 bits each; a u16 replaces each 4095
 *     u24s      the far offsets, which count back from the start of their half
 *     bytes     the long lengths
 *
 * Mode 0 has delta literals, and mode 1 plain ones.
 */
#include "base/memory.h"
#include "codec/oodle/array.h"
#include "codec/oodle/copy.h"

enum {
    MODE_DELTA = 0,
    HALF_SIZE = 1 << 16,
    NEAR_IN_ARRAYS = 0xFFFF,
    MANY_FAR = 0xFFF,
    FIRST_LONG_FAR = 0xC00000, /* so far from the origin, an offset may have a fourth byte */
    MAX_SHORT_LENGTH = 251,
};

enum command {
    LONG_LITERALS,
    LONG_NEAR_MATCH,
    LONG_FAR_MATCH,   /* then shorter far matches */
    FIRST_SHORT = 24, /* recent:1 match:4 literals:3 */
    FIRST_RECENT = 128,
};

struct half {
    uint8_t *start, *end;
    struct bytes commands;
    uint32_t *far;
    size_t far_count;
};

struct mermaid_body {
    struct half halves[2];
    struct bytes literals;
    struct bytes near; /* little-endian u16s */
    struct cursor *lengths;
    size_t distance; /* the latest */
};

static bool read_commands(struct oodle_decoder *decoder, struct cursor *in, size_t size,
                          struct half *halves)
{
    struct bytes all;
    if (!oodle_read_array(decoder, in, size, &all))
        return false;
    size_t count = size > HALF_SIZE ? cursor_u16(in) : all.size;
    if (count > all.size)
        return oodle_fail(decoder, "the first half has more commands than there are");
    halves[0].commands = bytes_of(all.data, count);
    halves[1].commands = bytes_of(all.data + count, all.size - count);
    return true;
}

static bool read_near(struct oodle_decoder *decoder, struct cursor *in, size_t size,
                      struct bytes *near)
{
    size_t count = cursor_u16(in);
    if (count != NEAR_IN_ARRAYS) {
        *near = cursor_bytes(in, count * sizeof(uint16_t));
        return cursor_ok(in);
    }

    struct bytes high;
    struct bytes low;
    if (!oodle_read_array(decoder, in, size / 2, &high) ||
        !oodle_read_array(decoder, in, size / 2, &low))
        return false;
    if (high.size != low.size)
        return oodle_fail(decoder, "the high and low bytes of the distances differ in number");
    uint8_t *joined = oodle_alloc(decoder, 2 * low.size);
    for (size_t i = 0; joined && i < low.size; i++)
        store_u16(joined + 2 * i, (uint16_t)(high.data[i] << 8 | low.data[i]), ORDER_LITTLE);
    *near = bytes_of(joined, 2 * low.size);
    return joined != NULL;
}

static uint32_t read_u24(struct cursor *in)
{
    uint32_t low = cursor_u16(in);
    return (uint32_t)cursor_u8(in) << 16 | low;
}

static bool read_far(struct oodle_decoder *decoder, struct cursor *in, const uint8_t *origin,
                     struct half *halves)
{
    uint32_t counts = read_u24(in);
    halves[0].far_count = counts >> 12 == MANY_FAR ? cursor_u16(in) : counts >> 12;
    halves[1].far_count = (counts & MANY_FAR) == MANY_FAR ? cursor_u16(in) : counts & MANY_FAR;

    for (struct half *half = halves; half < halves + 2; half++) {
        size_t count = cursor_count(in, half->far_count, 3, "far offsets");
        if (!(half->far = oodle_alloc(decoder, count * sizeof *half->far)))
            return false;
        bool may_be_long = half->start - origin >= FIRST_LONG_FAR - 1;
        for (size_t i = 0; i < count; i++) {
            half->far[i] = read_u24(in);
            if (may_be_long && half->far[i] >= FIRST_LONG_FAR)
                half->far[i] += (uint32_t)cursor_u8(in) << 22;
        }
    }
    return cursor_ok(in);
}

static size_t read_length(struct cursor *in)
{
    size_t length = cursor_u8(in);
    return length <= MAX_SHORT_LENGTH ? length : length + 4 * (size_t)cursor_u16(in);
}

/* NULL, or what is wrong. */
ALWAYS_INLINE const char *run_half(struct mermaid_body *body, struct half half, uint8_t *out,
                                   const uint8_t *origin, bool is_delta)
{
    const uint8_t *literals = body->literals.data;
    const uint8_t *literals_end = literals + body->literals.size;
    const uint8_t *near = body->near.data;
    const uint8_t *near_end = near + body->near.size;
    size_t distance = body->distance;

    for (size_t i = 0; i < half.commands.size; i++) {
        size_t command = half.commands.data[i];
        size_t count = 0;
        size_t length = 0;
        size_t previous = distance;
        if (command >= FIRST_SHORT) {
            size_t is_near = command < FIRST_RECENT;
            count = command & 7;
            length = command >> 3 & 15;
            distance ^= (distance ^ load_u16(near, ORDER_LITTLE)) & -is_near;
            near += is_near * sizeof(uint16_t);
        } else if (command == LONG_LITERALS) {
            count = read_length(body->lengths) + 64;
        } else if (command == LONG_NEAR_MATCH) {
            length = read_length(body->lengths) + 91;
            distance = load_u16(near, ORDER_LITTLE);
            near += sizeof(uint16_t);
        } else {
            if (half.far_count-- == 0)
                return COMMAND_OVERRUN;
            length = command == LONG_FAR_MATCH ? read_length(body->lengths) + 29 : command + 5;
            distance = *half.far++ + (size_t)(out - half.start);
        }

        if (UNLIKELY(count > (size_t)(literals_end - literals) || near > near_end ||
                     count + length > (size_t)(half.end - out)))
            return COMMAND_OVERRUN;
        append_literals(out, literals, count, is_delta, previous);
        literals += count;
        out += count;
        if (UNLIKELY(!distance_is_valid(distance, origin, out)))
            return BAD_DISTANCE;
        copy_match(out, distance, length);
        out += length;
    }

    size_t rest = (size_t)(half.end - out);
    if (rest > (size_t)(literals_end - literals))
        return COMMAND_OVERRUN;
    append_literals(out, literals, rest, is_delta, distance);
    body->literals = bytes_of(literals + rest, (size_t)(literals_end - literals) - rest);
    body->near = bytes_of(near, (size_t)(near_end - near));
    body->distance = distance;
    return half.far_count > 0 ? LISTS_LEFT_OVER : NULL;
}

bool mermaid_decode(struct oodle_decoder *decoder, struct cursor *in,
                    const struct oodle_segment *segment)
{
    size_t size = (size_t)(segment->end - segment->start);
    uint8_t *middle = segment->start + MIN(size, HALF_SIZE);
    struct mermaid_body body = {
        .halves = {{segment->start, middle}, {middle, segment->end}},
        .lengths = in,
        .distance = OODLE_SEED_SIZE,
    };
    if (!oodle_read_array(decoder, in, size, &body.literals) ||
        !read_commands(decoder, in, size, body.halves) ||
        !read_near(decoder, in, size, &body.near) ||
        !read_far(decoder, in, segment->origin, body.halves))
        return false;

    const char *fault = NULL;
    for (size_t i = 0; i < 2 && !fault; i++) {
        uint8_t *out = i == 0 ? segment->out : middle;
        fault = segment->mode == MODE_DELTA
                    ? run_half(&body, body.halves[i], out, segment->origin, true)
                    : run_half(&body, body.halves[i], out, segment->origin, false);
    }
    if (!fault && body.literals.size + body.near.size + cursor_remaining(in) > 0)
        fault = LISTS_LEFT_OVER;
    return fault ? oodle_fail(decoder, fault) : cursor_ok(in);
}
