/* The lists of distances and of lengths that the commands of Kraken and Leviathan draw on. */
#ifndef CODEC_OODLE_MATCH_LISTS_H
#define CODEC_OODLE_MATCH_LISTS_H

#include "codec/oodle/decoder.h"

struct match_codes {
    struct bytes distances, remainders, lengths;
    unsigned scale; /* 0 for the classic distance codes */
};

/*
 * The lists are bordered by entries that no command can use: a distance of 0 after the last, and
 * two huge lengths at each end. So checking a command also checks that the lists have not run out.
 */
struct match_lists {
    const uint32_t *distances, *distances_end;
    const uint32_t *lengths, *lengths_end; /* each adds to the highest value of a command's field */
};

bool match_codes_read(struct oodle_decoder *decoder, struct cursor *in, size_t max_distances,
                      size_t max_lengths, struct match_codes *codes);

/* Joins the codes with `extra_bits`, the end of the segment's body. */
bool match_lists_expand(struct oodle_decoder *decoder, const struct match_codes *codes,
                        struct bytes extra_bits, struct match_lists *lists);

/*
 * Gives entry `index` of `count` recent distances and a new one, and moves it to the front. It
 * always moves `count` entries, to spare a branch, so that many unused ones must be before
 * `recent`.
 */
ALWAYS_INLINE uint32_t recent_distance_take(uint32_t *recent, size_t count, size_t index,
                                            uint32_t new_distance)
{
    recent[count] = new_distance;
    uint32_t distance = recent[index];
    volatile uint32_t *slot = recent + index; /* one wide move would wait for the earlier stores */
#pragma GCC unroll 7
    for (size_t i = 0; i < count; i++, slot--)
        *slot = slot[-1];
    return recent[0] = distance;
}

#endif
