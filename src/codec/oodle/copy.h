/*
 * Appending literals and matches. The caller has checked the length and the distance. Each of these
 * may read and write up to 64 bytes more than it is asked to.
 */
#ifndef CODEC_OODLE_COPY_H
#define CODEC_OODLE_COPY_H

#include "base/bytes.h"
#include "codec/cpu.h"

#define COMMAND_OVERRUN "a command runs past the end of its output or of a list"
#define BAD_DISTANCE "a match starts outside the output"
#define LISTS_LEFT_OVER "the commands do not use up their lists"

typedef uint8_t byte_vector __attribute__((vector_size(8)));

ALWAYS_INLINE void copy_8(uint8_t *to, const uint8_t *from)
{
    memmove(to, from, 8);
}

ALWAYS_INLINE void copy_16(uint8_t *to, const uint8_t *from)
{
    memmove(to, from, 16);
}

/* `from` is in another buffer, or at least 16 bytes before `to`. */
ALWAYS_INLINE void copy_literals(uint8_t *to, const uint8_t *from, size_t count)
{
    copy_16(to, from);
    for (size_t done = 16; UNLIKELY(done < count); done += 32) {
        copy_16(to + done, from + done);
        copy_16(to + done + 16, from + done + 16);
    }
}

ALWAYS_INLINE void add_8(uint8_t *to, const uint8_t *from, size_t distance)
{
    byte_vector literals;
    byte_vector earlier;
    memcpy(&literals, from, sizeof literals);
    memcpy(&earlier, to - distance, sizeof earlier);
    literals += earlier;
    memcpy(to, &literals, sizeof literals);
}

/* Delta literals: each is added to the output byte `distance` before it. */
ALWAYS_INLINE void add_literals(uint8_t *to, const uint8_t *from, size_t count, size_t distance)
{
    if (UNLIKELY(distance < 8)) {
        for (size_t i = 0; i < count; i++)
            to[i] = (uint8_t)(from[i] + (to - distance)[i]);
        return;
    }
    add_8(to, from, distance);
    for (size_t done = 8; UNLIKELY(done < count); done += 16) {
        add_8(to + done, from + done, distance);
        add_8(to + done + 8, from + done + 8, distance);
    }
}

ALWAYS_INLINE void append_literals(uint8_t *to, const uint8_t *from, size_t count, bool is_delta,
                                   size_t distance)
{
    if (is_delta)
        add_literals(to, from, count, distance);
    else
        copy_literals(to, from, count);
}

/* A long match at a short distance. Copying it would wait for each store before the next load. */
ALWAYS_INLINE void repeat_pattern(uint8_t *to, size_t distance, size_t length)
{
    uint8_t pattern[64];
    memcpy(pattern, to - distance, sizeof pattern);
    for (size_t done = 0; done < length; done += distance)
        memcpy(to + done, pattern, sizeof pattern);
}

/* A match may overlap what it writes, so no single move is longer than its distance. */
ALWAYS_INLINE void copy_match(uint8_t *to, size_t distance, size_t length)
{
    const uint8_t *from = to - distance;
    if (UNLIKELY(distance < 8)) {
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
        return;
    }
    copy_8(to, from);
    copy_8(to + 8, from + 8);
    if (length <= 16)
        return;
    if (UNLIKELY(distance < 64 && length > 64)) {
        repeat_pattern(to, distance, length);
    } else if (distance >= 16) {
        for (size_t done = 16; done < length; done += 48) {
            copy_16(to + done, from + done);
            copy_16(to + done + 16, from + done + 16);
            copy_16(to + done + 32, from + done + 32);
        }
    } else {
        for (size_t done = 16; done < length; done += 16) {
            copy_8(to + done, from + done);
            copy_8(to + done + 8, from + done + 8);
        }
    }
}

/* Whether a match at `out` may have this distance. */
ALWAYS_INLINE bool distance_is_valid(size_t distance, const uint8_t *origin, const uint8_t *out)
{
    return distance - 1 < (size_t)(out - origin);
}

#endif
