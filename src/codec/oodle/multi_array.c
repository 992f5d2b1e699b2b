/*
 * A multi-array cuts its outputs into pieces, and keeps pieces with like statistics in one source:
 *
 *     u8        0x80 + the number of sources. With none, the outputs follow as arrays.
 *     arrays    the sources
 *     u16       packed:1 unused:1 size of the length bits:14
 *     array     the plan: for each piece its source, from 1; 0 ends an output
 *     array     the width of each piece's length; if packed, that is in the plan's high nibbles
 *     bytes     the length bits, read from both ends in turn
 */
#include "codec/oodle/array.h"
#include "codec/oodle/bits.h"
#include "codec/oodle/copy.h"

enum {
    MAX_SOURCES = 63,
    MAX_LENGTH_BITS = 16,
    FLAG_PACKED = 0x8000,
    BITS_SIZE_MASK = 0x3FFF,
    END_MARK = 0,
};

struct plan {
    struct bytes sources[MAX_SOURCES + 1]; /* what is left of each, by its number */
    size_t source_count;
    struct bytes entries, widths, length_bits;
    bool is_packed;
};

static bool read_plan(struct oodle_decoder *decoder, struct cursor *in, size_t limit,
                      size_t output_count, struct plan *plan)
{
    size_t total = 0;
    for (size_t i = 1; i <= plan->source_count; i++) {
        if (!oodle_read_array(decoder, in, limit - total, &plan->sources[i]))
            return false;
        total += plan->sources[i].size;
    }

    uint16_t word = cursor_u16(in);
    plan->is_packed = word & FLAG_PACKED;
    if (!oodle_read_array(decoder, in, output_count + total, &plan->entries) ||
        plan->entries.size <= output_count)
        return false;
    size_t piece_count = plan->entries.size - output_count;
    if (!plan->is_packed && (!oodle_read_array(decoder, in, piece_count, &plan->widths) ||
                             plan->widths.size != piece_count))
        return false;
    plan->length_bits = cursor_bytes(in, word & BITS_SIZE_MASK);
    return cursor_ok(in);
}

static bool follow_plan(struct plan *plan, uint8_t *out, struct bytes *arrays, size_t count)
{
    struct bit_reader readers[] = {bits_forward(plan->length_bits),
                                   bits_backward(plan->length_bits)};
    const uint8_t *start = out;
    size_t finished = 0;
    size_t lengths_read = 0;

    for (size_t i = 0; i < plan->entries.size; i++) {
        unsigned entry = plan->entries.data[i];
        size_t number = plan->is_packed ? entry % 16 : entry;
        size_t length = 0;
        if (finished == count || number > plan->source_count)
            return false;
        if (plan->is_packed || number != END_MARK) {
            if (!plan->is_packed && lengths_read == plan->widths.size)
                return false;
            unsigned width = plan->is_packed ? entry / 16 : plan->widths.data[lengths_read];
            if (width > MAX_LENGTH_BITS)
                return false;
            length = (1U << width) + bits_read(&readers[lengths_read++ % 2], width);
        }
        if (number == END_MARK) {
            arrays[finished++] = bytes_of(start, (size_t)(out - start));
            start = out;
            continue;
        }

        struct bytes *source = &plan->sources[number];
        if (length > source->size)
            return false;
        copy_literals(out, source->data, length);
        out += length;
        *source = bytes_of(source->data + length, source->size - length);
    }

    for (size_t i = 1; i <= plan->source_count; i++) {
        if (plan->sources[i].size > 0)
            return false;
    }
    return finished == count && bits_meet(&readers[0], &readers[1]);
}

bool oodle_read_multi_array(struct oodle_decoder *decoder, struct cursor *in, uint8_t *out,
                            size_t limit, struct bytes *arrays, size_t count)
{
    struct plan plan = {.source_count = cursor_u8(in) ^ 0x80U};
    if (plan.source_count > 0)
        return (plan.source_count <= MAX_SOURCES && read_plan(decoder, in, limit, count, &plan) &&
                follow_plan(&plan, out, arrays, count)) ||
               oodle_fail(decoder, "the plan of a multi-array does not fit its sources");

    for (size_t i = 0, total = 0; i < count; total += arrays[i++].size) {
        arrays[i].data = out + total;
        if (!oodle_read_array_into(decoder, in, out + total, limit - total, &arrays[i].size))
            return false;
    }
    return true;
}
