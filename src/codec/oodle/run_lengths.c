/*
 * A run-length array is one byte to repeat, or a script. A script has data bytes at its front and
 * commands at its back. Each command copies some data bytes, and then repeats the fill byte.
 */
#include "codec/oodle/array.h"
#include "codec/oodle/copy.h"

enum {
    NEW_FILL_BYTE = 0x01,
    FIRST_LONG_FILL = 0x09,
    FIRST_MEDIUM = 0x10,
    FIRST_SHORT = 0x30,
};

/* It follows a 0, or is an array joined with the rest of the payload. */
static bool read_script(struct oodle_decoder *decoder, struct bytes payload, size_t size,
                        struct bytes *script)
{
    if (payload.data[0] == 0) {
        *script = bytes_of(payload.data + 1, payload.size - 1);
        return true;
    }
    struct cursor in = oodle_cursor(decoder, payload);
    struct bytes start;
    if (!oodle_read_array(decoder, &in, 2 * size, &start))
        return false;

    struct bytes rest = oodle_read_rest(&in);
    uint8_t *joined = oodle_alloc(decoder, start.size + rest.size);
    if (!joined)
        return false;
    memcpy(mempcpy(joined, start.data, start.size), rest.data, rest.size);
    *script = bytes_of(joined, start.size + rest.size);
    return true;
}

static bool run_script(struct bytes script, uint8_t *out, const uint8_t *end)
{
    const uint8_t *front = script.data;
    const uint8_t *back = script.data + script.size;
    uint8_t fill[16] = {0};

    while (front < back) {
        size_t command = *--back;
        size_t copied = 0;
        size_t filled = 0;
        if (command >= FIRST_SHORT || command == 0) {
            copied = 15 - command % 16;
            filled = command / 16;
        } else if (command == NEW_FILL_BYTE) {
            memset(fill, *front++, sizeof fill);
        } else {
            size_t value = command << 8 | *--back;
            if (command >= FIRST_MEDIUM) {
                copied = value % 64;
                filled = (value - 0x1000) / 64;
            } else if (command >= FIRST_LONG_FILL) {
                filled = 128 * (value - 0x8FF);
            } else {
                copied = 64 * (value - 0x1FF);
            }
        }
        if ((ptrdiff_t)copied > back - front || copied + filled > (size_t)(end - out))
            return false;

        copy_literals(out, front, copied);
        front += copied;
        out += copied;
        copy_16(out, fill);
        if (filled > sizeof fill)
            memset(out, fill[0], filled);
        out += filled;
    }
    return out == end;
}

bool oodle_decode_run_lengths(struct oodle_decoder *decoder, struct bytes payload, uint8_t *out,
                              size_t size)
{
    if (payload.size == 1) {
        memset(out, payload.data[0], size);
        return true;
    }
    struct bytes script;
    return (payload.size > 0 && read_script(decoder, payload, size, &script) &&
            run_script(script, out, out + size)) ||
           oodle_fail(decoder, "the run lengths of an array do not add up");
}
