/*
 * The extra bits are read from both ends. The backward reader starts with the number of long
 * lengths. Then the two take turns for the low bits of each distance, and again for each long
 * length.
 */
#include "codec/oodle/match_lists.h"

#include "codec/oodle/array.h"
#include "codec/oodle/bits.h"

enum {
    LONG_LENGTH_CODE = 255,
    MAX_LONG_LENGTHS = 512,
    MAX_COUNT_ZEROS = 9,
    LONG_LENGTH_ORDER = 6,
    MAX_LONG_LENGTH_ZEROS = 12,
    BORDER_SIZE = 2,
    HUGE_LENGTH = 1 << 30,

    FIRST_FAR_CLASSIC_CODE = 0xF0,
    MAX_SCALED_WIDTH = 26,
    DISTANCE_BITS = 31,
};

struct extra_bits {
    struct bit_reader forward, backward;
};

bool match_codes_read(struct oodle_decoder *decoder, struct cursor *in, size_t max_distances,
                      size_t max_lengths, struct match_codes *codes)
{
    *codes = (struct match_codes){.scale = oodle_peek_flag(in) ? cursor_u8(in) - 127U : 0};
    if (!oodle_read_array(decoder, in, max_distances, &codes->distances))
        return false;
    if (codes->scale > 1) {
        if (!oodle_read_array(decoder, in, max_distances, &codes->remainders))
            return false;
        if (codes->remainders.size != codes->distances.size)
            return oodle_fail(decoder, "distances and their remainders differ in number");
    }
    return oodle_read_array(decoder, in, max_lengths, &codes->lengths);
}

/* `high`, followed by the next `width` bits. */
ALWAYS_INLINE uint64_t read_below(struct bit_reader *reader, uint64_t high, unsigned width)
{
    uint64_t low = bits_peek_unchecked(reader) >> 1 >> (width ^ 63);
    reader->position += width;
    return high << width | low;
}

ALWAYS_INLINE uint64_t read_distance(struct bit_reader *reader, const struct match_codes *codes,
                                     size_t index, unsigned scale)
{
    unsigned code = codes->distances.data[index];
    if (scale == 0 && UNLIKELY(code >= FIRST_FAR_CLASSIC_CODE))
        return read_below(reader, 1, code - 224) + 8322816;
    if (scale == 0)
        return 16 * read_below(reader, 1, code / 16 + 4) + code % 16 - 248;
    if (UNLIKELY(code / 8 > MAX_SCALED_WIDTH))
        return UINT64_MAX;
    uint64_t quotient = read_below(reader, 8 + code % 8, code / 8) - 8;
    return scale == 1 ? quotient : quotient * scale + codes->remainders.data[index];
}

ALWAYS_INLINE bool expand_with_scale(struct match_codes codes, unsigned scale,
                                     struct extra_bits *bits, uint32_t *out)
{
    /* Copies that stay in registers. */
    struct bit_reader forward = bits_forward(bits->forward.range);
    struct bit_reader backward = bits_backward(bits->forward.range);
    backward.position = bits->backward.position;

    uint64_t all = 0;
    size_t count = codes.distances.size;
    for (size_t i = 0; i < count; i += 2) {
        if (UNLIKELY(forward.position + backward.position > forward.range.size * 8))
            return false;
        uint64_t first = read_distance(&forward, &codes, i, scale);
        uint64_t second = i + 1 < count ? read_distance(&backward, &codes, i + 1, scale) : 0;
        out[i] = (uint32_t)first;
        out[i + 1] = (uint32_t)second;
        all |= first | second;
    }
    bits->forward.position = forward.position;
    bits->backward.position = backward.position;
    return all >> DISTANCE_BITS == 0;
}

ALWAYS_INLINE bool expand_distances(const struct match_codes *codes, struct extra_bits *bits,
                                    uint32_t *out)
{
    if (codes->scale == 0)
        return expand_with_scale(*codes, 0, bits, out);
    if (codes->scale == 1)
        return expand_with_scale(*codes, 1, bits, out);
    return expand_with_scale(*codes, codes->scale, bits, out);
}

/* In steps of 16, which the compiler turns into vector instructions. */
ALWAYS_INLINE void widen(const uint8_t *restrict from, size_t count, uint32_t *restrict out)
{
    for (size_t done = 0; done < count; done += 16) {
        for (size_t i = 0; i < 16; i++)
            out[done + i] = from[done + i];
    }
}

ALWAYS_INLINE bool expand_lengths(struct bytes codes, size_t long_count, struct extra_bits *bits,
                                  uint32_t *out)
{
    widen(codes.data, codes.size, out);
    const uint8_t *end = codes.data + codes.size;
    size_t found = 0;
    for (const uint8_t *at = codes.data; (at = memchr(at, LONG_LENGTH_CODE, (size_t)(end - at)));
         at++) {
        struct bit_reader *reader = found++ % 2 ? &bits->backward : &bits->forward;
        uint32_t extra = bits_golomb(reader, LONG_LENGTH_ORDER, MAX_LONG_LENGTH_ZEROS);
        if (extra == UINT32_MAX)
            return false;
        out[at - codes.data] += extra;
    }
    return found == long_count;
}

ALWAYS_INLINE bool expand(const struct match_codes *codes, struct bytes extra_bits,
                          uint32_t *distances, uint32_t *lengths)
{
    struct extra_bits bits = {bits_forward(extra_bits), bits_backward(extra_bits)};
    size_t long_count = bits_golomb(&bits.backward, 0, MAX_COUNT_ZEROS);
    return long_count <= MAX_LONG_LENGTHS && expand_distances(codes, &bits, distances) &&
           expand_lengths(codes->lengths, long_count, &bits, lengths) &&
           bits_meet(&bits.forward, &bits.backward);
}

static NOINLINE bool expand_portable(const struct match_codes *codes, struct bytes extra_bits,
                                     uint32_t *distances, uint32_t *lengths)
{
    return expand(codes, extra_bits, distances, lengths);
}

TARGET_AVX2 static NOINLINE bool expand_avx2(const struct match_codes *codes,
                                             struct bytes extra_bits, uint32_t *distances,
                                             uint32_t *lengths)
{
    return expand(codes, extra_bits, distances, lengths);
}

bool match_lists_expand(struct oodle_decoder *decoder, const struct match_codes *codes,
                        struct bytes extra_bits, struct match_lists *lists)
{
    /* The borders go into the slack. */
    uint32_t *distances = oodle_alloc(decoder, codes->distances.size * sizeof *distances);
    uint32_t *lengths = oodle_alloc(decoder, codes->lengths.size * sizeof *lengths);
    if (!distances || !lengths)
        return false;
    if (!(decoder->use_avx2 ? expand_avx2 : expand_portable)(codes, extra_bits, distances, lengths))
        return oodle_fail(decoder, "the extra bits do not fit the distances and lengths");

    distances[codes->distances.size] = 0;
    for (size_t i = 0; i < BORDER_SIZE; i++)
        (lengths - BORDER_SIZE)[i] = lengths[codes->lengths.size + i] = HUGE_LENGTH;
    *lists = (struct match_lists){distances, distances + codes->distances.size, lengths,
                                  lengths + codes->lengths.size};
    return true;
}
