/*
 * A Kraken segment is arrays of literals and of commands, the match codes, and their extra bits.
 * Mode 0 has delta literals, and mode 1 plain ones. A command is a byte, high to low:
 *
 *     distance:2   0-2: that recent distance, which moves to the front; 3: a new one
 *     match:4      2 less than its length; 15 adds the next entry of the lengths
 *     literals:2   their number; 3 adds the next entry of the lengths, and is served first
 *
 * The fields are close to random, so the loop selects by them and does not branch on them.
 */
#include "codec/oodle/array.h"
#include "codec/oodle/copy.h"
#include "codec/oodle/match_lists.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    MODE_DELTA = 0,
    NEW_DISTANCE = 3,
    LONG_MATCH = 15,
    LONG_LITERALS = 3,
    MIN_MATCH = 2,
};

struct kraken_body {
    struct bytes literals, commands;
    struct match_lists lists;
};

typedef uint32_t distance_vector __attribute__((vector_size(16)));

/* Each path uses one of the two. */
struct recent_distances {
    uint32_t *array;
    distance_vector vector;
};

#ifdef __x86_64__
TARGET_AVX2 static inline distance_vector move_to_front(distance_vector recent, size_t index,
                                                        const uint32_t *next)
{
    static const distance_vector orders[] = {
        {0, 1, 2, 3}, {1, 0, 2, 3}, {2, 0, 1, 3}, {3, 0, 1, 2}};
    __m128i all = _mm_blend_epi32((__m128i)recent, _mm_set1_epi32((int)*next), 1 << NEW_DISTANCE);
    return (distance_vector)_mm_permutevar_ps((__m128)all, (__m128i)orders[index]);
}
#endif

ALWAYS_INLINE uint32_t take_distance(struct recent_distances *recent, size_t index,
                                     const uint32_t *next, bool use_avx2)
{
#ifdef __x86_64__
    if (use_avx2) {
        recent->vector = move_to_front(recent->vector, index, next);
        return recent->vector[0];
    }
#endif
    (void)use_avx2;
    return recent_distance_take(recent->array, NEW_DISTANCE, index, *next);
}

/* A field of a command, plus the next of the lengths if it has its highest value. */
ALWAYS_INLINE size_t take_length(size_t field, size_t highest, const uint32_t **lengths)
{
    size_t is_long = (field + 1) / (highest + 1);
    size_t length = field + (**lengths & -is_long);
    *lengths += is_long;
    return length;
}

/* NULL, or what is wrong. */
ALWAYS_INLINE const char *run_commands(struct kraken_body body, struct oodle_segment segment,
                                       bool is_delta, bool use_avx2)
{
    enum {
        FIRST = OODLE_SEED_SIZE
    };
    uint32_t storage[] = {0, 0, 0, FIRST, FIRST, FIRST, 0};
    struct recent_distances recent = {storage + 3, {FIRST, FIRST, FIRST, 0}};
    size_t distance = FIRST;
    const uint8_t *literals = body.literals.data;
    const uint8_t *literals_end = literals + body.literals.size;
    const uint8_t *commands_end = body.commands.data + body.commands.size;
    struct match_lists lists = body.lists;
    uint8_t *out = segment.out;

    for (const uint8_t *next = body.commands.data; next < commands_end; next++) {
        size_t command = *next;
        size_t count = take_length(command & 3, LONG_LITERALS, &lists.lengths);
        size_t length = take_length(command >> 2 & 15, LONG_MATCH, &lists.lengths) + MIN_MATCH;
        if (UNLIKELY(count > (size_t)(literals_end - literals) ||
                     count + length > (size_t)(segment.end - out)))
            return COMMAND_OVERRUN;
        append_literals(out, literals, count, is_delta, distance);
        literals += count;
        out += count;

        size_t index = command >> 6;
        distance = take_distance(&recent, index, lists.distances, use_avx2);
        lists.distances += (index + 1) / (NEW_DISTANCE + 1);
        if (UNLIKELY(!distance_is_valid(distance, segment.origin, out)))
            return BAD_DISTANCE;
        copy_match(out, distance, length);
        out += length;
    }

    if (literals_end - literals != segment.end - out || lists.lengths != lists.lengths_end ||
        lists.distances != lists.distances_end)
        return LISTS_LEFT_OVER;
    append_literals(out, literals, (size_t)(segment.end - out), is_delta, distance);
    return NULL;
}

static NOINLINE const char *run_portable(const struct kraken_body *body,
                                         const struct oodle_segment *segment)
{
    return segment->mode == MODE_DELTA ? run_commands(*body, *segment, true, false)
                                       : run_commands(*body, *segment, false, false);
}

TARGET_AVX2 static NOINLINE const char *run_avx2(const struct kraken_body *body,
                                                 const struct oodle_segment *segment)
{
    return segment->mode == MODE_DELTA ? run_commands(*body, *segment, true, true)
                                       : run_commands(*body, *segment, false, true);
}

bool kraken_decode(struct oodle_decoder *decoder, struct cursor *in,
                   const struct oodle_segment *segment)
{
    if (oodle_peek_flag(in))
        return oodle_fail(decoder, "the variant of PlayStation 5 packages is not supported");

    size_t size = (size_t)(segment->end - segment->start);
    struct kraken_body body;
    struct match_codes codes;
    if (!oodle_read_array(decoder, in, size, &body.literals) ||
        !oodle_read_array(decoder, in, size / MIN_MATCH, &body.commands) ||
        !match_codes_read(decoder, in, body.commands.size, size / 4, &codes) ||
        !match_lists_expand(decoder, &codes, oodle_read_rest(in), &body.lists))
        return false;

    const char *fault = (decoder->use_avx2 ? run_avx2 : run_portable)(&body, segment);
    return !fault || oodle_fail(decoder, fault);
}
