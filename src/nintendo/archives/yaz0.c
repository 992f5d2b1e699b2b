/*
 * Yaz0, the wrapper of Breath of the Wild and older games, big-endian:
 *
 *     "Yaz0", u32 size of the content, 8 bytes of no use, groups
 *
 * A group is a byte of flags, highest first, and an item for each: a literal byte (1), or a match
 * (0) of 4 bits of length and 12 of distance. A length of 0 means that a longer one follows.
 */
#include <inttypes.h>

#include "base/memory.h"
#include "format/formats.h"
#include "stream/blocks.h"

enum {
    SIZE_OFFSET = 4,
    HEADER_SIZE = 16,
    SHORT_MATCH_BIAS = 2,
    LONG_MATCH_BIAS = 18,
    BEST_RATIO = (UINT8_MAX + LONG_MATCH_BIAS) / 3,
    COPY_STEP = 16,
};

_Static_assert((int)COPY_STEP <= (int)BLOCK_SLACK, "a match may overshoot");

static void copy_match(uint8_t *to, size_t distance, size_t length)
{
    const uint8_t *from = to - distance;
    if (distance >= COPY_STEP) {
        for (size_t i = 0; i < length; i += COPY_STEP)
            memcpy(to + i, from + i, COPY_STEP);
    } else {
        for (size_t i = 0; i < length; i++)
            to[i] = from[i];
    }
}

static bool decode(const struct block_job *job, struct error *error)
{
    const uint8_t *in = job->stored.data;
    uint8_t *out = job->out;
    size_t end = job->stored.size, size = job->block->size;
    size_t at = HEADER_SIZE, made = 0;
    unsigned flags = 0;
    for (unsigned flag = 0; made < size && at < end;) {
        if (flag == 0) {
            flags = in[at++];
            flag = 0x80;
            continue;
        }
        if (flags & flag) {
            out[made++] = in[at++];
        } else {
            bool is_long = in[at] >> 4 == 0;
            if (end - at < 2U + is_long)
                break;
            size_t distance = (load_u16(in + at, ORDER_BIG) & 0xFFFU) + 1;
            size_t length = is_long ? (size_t)in[at + 2] + LONG_MATCH_BIAS
                                    : (size_t)(in[at] >> 4) + SHORT_MATCH_BIAS;
            if (distance > made)
                return format_error(error, at, "a Yaz0 match reaches back before the start");
            length = MIN(length, size - made);
            copy_match(out + made, distance, length);
            made += length;
            at += 2U + is_long;
        }
        flag >>= 1;
    }
    if (made == size)
        return true;
    format_error(error, end, "the Yaz0 data ends after %zu of %zu bytes", made, size);
    return error_remedy(error, "copy the file again");
}

static struct stream *unwrap(struct context *context, struct stream *stored,
                             struct wrapping *wrapping, struct error *error)
{
    static const struct block_codec codec = {.decode = decode};
    uint8_t header[HEADER_SIZE];
    if (!stream_read(stored, 0, header, sizeof header, error))
        return NULL;
    uint32_t size = load_u32(header + SIZE_OFFSET, ORDER_BIG);
    if (size / BEST_RATIO > stored->size) {
        format_error(error, SIZE_OFFSET, "%" PRIu64 " bytes of Yaz0 cannot hold %" PRIu32,
                     stored->size, size);
        return NULL;
    }
    wrapping->codec = "yaz0";
    return block_stream_single(context_cache(context), stored, size, &codec, NULL, error);
}

const struct reader yaz0_reader = {
    .name = "Yaz0",
    .magic = "Yaz0",
    .unwrap = unwrap,
};
