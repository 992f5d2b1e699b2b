/*
 * A Leviathan segment is the match codes, the literals, the commands and the extra bits. The mode
 * says among how many sequences the literals are shared out. The commands are one array, or 0x83
 * and eight sequences, picked by the position in the output. A command is a byte, high to low:
 *
 *     distance:3   0-6: that recent distance, which moves to the front; 7: a new one
 *     literals:2   their number; 3 adds the first unused entry of the lengths
 *     match:3      2 less than its length; 7 adds the last unused entry of the lengths
 */
#include "codec/oodle/array.h"
#include "codec/oodle/copy.h"
#include "codec/oodle/match_lists.h"

enum literal_mode {
    MODE_DELTA,
    MODE_PLAIN,
    MODE_AFTER_MATCH,   /* delta; the first of each run has a sequence of its own */
    MODE_POSITION_4,    /* delta; by position */
    MODE_PREVIOUS_BYTE, /* plain; by the high nibble of the byte before */
    MODE_POSITION_16,   /* delta; by position */
};

enum {
    MAX_LITERAL_SEQUENCES = 16,
    MAX_COMMAND_SEQUENCES = 8,
    COMMANDS_BY_POSITION = 0x83,
    NEW_DISTANCE = 7,
    LONG_LITERALS = 3,
    LONG_MATCH = 7,
    MIN_MATCH = 2,
};

/* The sequences shrink from the front as they are used. */
struct leviathan_body {
    struct bytes literals[MAX_LITERAL_SEQUENCES];
    struct bytes commands[MAX_COMMAND_SEQUENCES];
    size_t literal_sequences, command_sequences;
    struct match_lists lists;
};

static bool read_sequences(struct oodle_decoder *decoder, struct cursor *in, size_t limit,
                           struct bytes *sequences, size_t count)
{
    if (count == 1)
        return oodle_read_array(decoder, in, limit, sequences);
    uint8_t *out = oodle_alloc(decoder, limit);
    return out && oodle_read_multi_array(decoder, in, out, limit, sequences, count);
}

static size_t total_size(const struct bytes *sequences, size_t count)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += sequences[i].size;
    return total;
}

/* The next `count` bytes, or NULL. */
ALWAYS_INLINE const uint8_t *take(struct bytes *sequence, size_t count)
{
    if (UNLIKELY(count > sequence->size))
        return NULL;
    const uint8_t *first = sequence->data;
    *sequence = bytes_of(first + count, sequence->size - count);
    return first;
}

/* False if a sequence runs out. */
ALWAYS_INLINE bool append_run(struct bytes *sequences, enum literal_mode mode, uint8_t *out,
                              size_t position, size_t count, size_t distance)
{
    if (mode == MODE_AFTER_MATCH && count > 0) {
        const uint8_t *first = take(&sequences[1], 1);
        if (!first)
            return false;
        *out = (uint8_t)(*first + *(out - distance));
        out++;
        count--;
    }
    if (mode <= MODE_AFTER_MATCH) {
        const uint8_t *literals = take(sequences, count);
        if (literals)
            append_literals(out, literals, count, mode != MODE_PLAIN, distance);
        return literals != NULL;
    }

    for (const uint8_t *end = out + count; out < end; out++, position++) {
        bool is_plain = mode == MODE_PREVIOUS_BYTE;
        size_t number = is_plain ? out[-1] / 16U : position % (mode == MODE_POSITION_4 ? 4 : 16);
        const uint8_t *literal = take(&sequences[number], 1);
        if (!literal)
            return false;
        *out = (uint8_t)(*literal + (is_plain ? 0 : *(out - distance)));
    }
    return true;
}

/* NULL, or what is wrong. */
static const char *run_commands(struct leviathan_body *body, struct oodle_segment segment,
                                enum literal_mode mode)
{
    uint32_t storage[2 * NEW_DISTANCE + 1] = {0};
    uint32_t *recent = storage + NEW_DISTANCE;
    for (size_t i = 0; i < NEW_DISTANCE; i++)
        recent[i] = OODLE_SEED_SIZE;
    size_t distance = OODLE_SEED_SIZE;
    size_t command_mask = body->command_sequences - 1;
    struct match_lists lists = body->lists;
    uint8_t *out = segment.out;

    for (size_t left = total_size(body->commands, body->command_sequences); left > 0; left--) {
        size_t position = (size_t)(out - segment.start);
        const uint8_t *next = take(&body->commands[position & command_mask], 1);
        if (!next)
            return COMMAND_OVERRUN;
        size_t command = *next;
        size_t count = command >> 3 & 3;
        size_t length = command & 7;
        size_t has_long_literals = count == LONG_LITERALS;
        size_t has_long_match = length == LONG_MATCH;
        count += *lists.lengths & -has_long_literals;
        length += (lists.lengths_end[-1] & -has_long_match) + MIN_MATCH;
        lists.lengths += has_long_literals;
        lists.lengths_end -= has_long_match;
        if (UNLIKELY(count + length > (size_t)(segment.end - out) ||
                     !append_run(body->literals, mode, out, position, count, distance)))
            return COMMAND_OVERRUN;
        out += count;

        size_t index = command >> 5;
        distance = recent_distance_take(recent, NEW_DISTANCE, index, *lists.distances);
        lists.distances += index == NEW_DISTANCE;
        if (UNLIKELY(!distance_is_valid(distance, segment.origin, out)))
            return BAD_DISTANCE;
        copy_match(out, distance, length);
        out += length;
    }

    if (!append_run(body->literals, mode, out, (size_t)(out - segment.start),
                    (size_t)(segment.end - out), distance))
        return COMMAND_OVERRUN;
    bool is_used_up = total_size(body->literals, body->literal_sequences) == 0 &&
                      lists.lengths == lists.lengths_end && lists.distances == lists.distances_end;
    return is_used_up ? NULL : LISTS_LEFT_OVER;
}

bool leviathan_decode(struct oodle_decoder *decoder, struct cursor *in,
                      const struct oodle_segment *segment)
{
    static const uint8_t sequence_counts[] = {1, 1, 2, 4, 16, 16}; /* by mode */
    size_t size = (size_t)(segment->end - segment->start);
    struct leviathan_body body = {.literal_sequences = sequence_counts[segment->mode]};
    struct match_codes codes;
    if (!match_codes_read(decoder, in, size / 3, size / 5, &codes) ||
        !read_sequences(decoder, in, size, body.literals, body.literal_sequences))
        return false;

    body.command_sequences = oodle_peek_flag(in) ? MAX_COMMAND_SEQUENCES : 1;
    if (body.command_sequences > 1 && cursor_u8(in) != COMMANDS_BY_POSITION)
        return oodle_fail(decoder, "the commands are in an unknown form");
    if (!read_sequences(decoder, in, size, body.commands, body.command_sequences) ||
        !match_lists_expand(decoder, &codes, oodle_read_rest(in), &body.lists))
        return false;

    const char *fault = run_commands(&body, *segment, (enum literal_mode)segment->mode);
    return !fault || oodle_fail(decoder, fault);
}
