#include "codec/yaz0.h"

#include "base/memory.h"

enum {
    SHORT_MATCH_BIAS = 2,
    LONG_MATCH_BIAS = 18,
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

static bool decode_first(const struct block_job *job, size_t size, struct error *error)
{
    const uint8_t *in = job->stored.data;
    uint8_t *out = job->out;
    size_t end = job->stored.size;
    size_t at = YAZ0_HEADER_SIZE, made = 0;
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

static bool decode(const struct block_job *job, struct error *error)
{
    return decode_first(job, job->block->size, error);
}

static bool peek(const struct block_job *job, size_t size)
{
    return decode_first(job, size, &(struct error){0});
}

const struct block_codec yaz0_codec = {.decode = decode, .peek = peek};
