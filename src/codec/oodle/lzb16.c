/*
 * LZB16, which some versions of Oodle choose for inputs under 2 KiB. It is much like LZ4: a command
 * is a byte of match:4 literals:4, the literals, and a match unless the block is full.
 */
#include "base/memory.h"
#include "codec/oodle/copy.h"
#include "codec/oodle/decoder.h"

enum {
    EXTENDED = 15, /* in either nibble */
    FIRST_LONG_EXTENSION = 192,
    MIN_MATCH = 4,
    MIN_LONG_MATCH = 19,

    /* The byte that starts an extended match. */
    EXTENDED_LENGTH = 127,
    FIRST_CLOSE = 128, /* 1:1 match:4 distance:3 */
};

struct match {
    size_t length, distance;
};

static size_t read_extension(struct cursor *in)
{
    size_t first = cursor_u8(in);
    return first < FIRST_LONG_EXTENSION ? first
                                        : 256 * (first - FIRST_LONG_EXTENSION) + cursor_u8(in);
}

static struct match read_match(struct cursor *in, size_t nibble)
{
    if (nibble != EXTENDED)
        return (struct match){nibble + MIN_MATCH, cursor_u16(in)};

    size_t form = cursor_u8(in);
    if (form >= FIRST_CLOSE) {
        nibble = form >> 3 & 15;
        size_t extra = nibble == EXTENDED ? read_extension(in) : 0;
        return (struct match){nibble + MIN_MATCH + extra, form & 7};
    }
    size_t distance = cursor_u16(in);
    size_t extra = form == EXTENDED_LENGTH ? read_extension(in) : 0;
    return (struct match){form + MIN_LONG_MATCH + extra, distance};
}

bool lzb16_decode(struct oodle_decoder *decoder, struct cursor *in,
                  const struct oodle_segment *segment)
{
    for (uint8_t *out = segment->out; out < segment->end;) {
        size_t command = cursor_u8(in);
        size_t count = command % 16;
        count += count == EXTENDED ? read_extension(in) : 0;
        count = MIN(count, (size_t)(segment->end - out));
        cursor_copy(in, out, count);
        out += count;
        if (out == segment->end)
            break;

        struct match match = read_match(in, command / 16);
        if (!cursor_ok(in) || match.length > (size_t)(segment->end - out))
            return oodle_fail(decoder, COMMAND_OVERRUN);
        if (!distance_is_valid(match.distance, segment->origin, out))
            return oodle_fail(decoder, BAD_DISTANCE);
        copy_match(out, match.distance, match.length);
        out += match.length;
    }
    return cursor_ok(in);
}
