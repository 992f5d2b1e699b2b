/*
 * Codes have 4 bits, the low half of a byte first.
 *
 *     IMA        i16 first sample, u8 step index, u8, 64 codes, of which the last is unused
 *     Platinum   two i16 first samples, u8 level, codes
 */
#include "wwise/adpcm.h"

#include "base/memory.h"
#include "stream/blocks.h"

enum {
    SHORT_PIECE = 36,
    LONG_PIECE = 260,
    IMA_HEADER_SIZE = 4,
    IMA_FRAMES = 64,
    PLATINUM_HEADER_SIZE = 5,
    MAX_LEVEL = 11,
    SIGN_BIT = 8,
};

/* The samples of one channel. */
struct channel {
    uint8_t *next;
    size_t stride;
};

static uint32_t piece_size(const struct wem *wem)
{
    return (uint32_t)wem->block_size / wem->channels;
}

bool adpcm_has_known_blocks(const struct wem *wem)
{
    uint32_t size = piece_size(wem);
    return size * wem->channels == wem->block_size &&
           (size == SHORT_PIECE || (size == LONG_PIECE && wem->codec == WEM_PLATINUM_ADPCM));
}

uint32_t adpcm_block_frames(const struct wem *wem)
{
    return wem->codec == WEM_IMA_ADPCM ? IMA_FRAMES
                                       : 2 + 2 * (piece_size(wem) - PLATINUM_HEADER_SIZE);
}

static int clamp(int value, int low, int high)
{
    return MAX(low, MIN(value, high));
}

/* Returns the sample as it was stored. */
static int put_sample(struct channel *channel, int sample)
{
    sample = clamp(sample, INT16_MIN, INT16_MAX);
    store_u16(channel->next, (uint16_t)sample, ORDER_LITTLE);
    channel->next += channel->stride;
    return sample;
}

static int code_at(const uint8_t *codes, size_t number)
{
    return codes[number / 2] >> number % 2 * 4 & 15;
}

static void decode_ima(const uint8_t *piece, size_t frame_count, struct channel channel)
{
    static const int16_t steps[] = {
        7,     8,     9,     10,    11,    12,    13,    14,    16,    17,    19,   21,    23,
        25,    28,    31,    34,    37,    41,    45,    50,    55,    60,    66,   73,    80,
        88,    97,    107,   118,   130,   143,   157,   173,   190,   209,   230,  253,   279,
        307,   337,   371,   408,   449,   494,   544,   598,   658,   724,   796,  876,   963,
        1060,  1166,  1282,  1411,  1552,  1707,  1878,  2066,  2272,  2499,  2749, 3024,  3327,
        3660,  4026,  4428,  4871,  5358,  5894,  6484,  7132,  7845,  8630,  9493, 10442, 11487,
        12635, 13899, 15289, 16818, 18500, 20350, 22385, 24623, 27086, 29794, 32767};
    static const int8_t index_changes[] = {-1, -1, -1, -1, 2, 4, 6, 8};
    const int last_index = COUNT_OF(steps) - 1;
    int sample = put_sample(&channel, (int16_t)load_u16(piece, ORDER_LITTLE));
    int index = MIN(piece[2], last_index);
    for (size_t i = 0; i + 1 < frame_count; i++) {
        int code = code_at(piece + IMA_HEADER_SIZE, i);
        int magnitude = code % SIGN_BIT;
        int change = (2 * magnitude + 1) * steps[index] >> 3;
        sample = put_sample(&channel, code & SIGN_BIT ? sample - change : sample + change);
        index = clamp(index + index_changes[magnitude], 0, last_index);
    }
}

static void decode_platinum(const uint8_t *piece, size_t frame_count, struct channel channel)
{
    static const int8_t amounts[] = {1, 3, 5, 7, 10, 14, 20, 28};
    static const int8_t level_changes[] = {-1, 0, 0, 0, 1, 1, 2, 2};
    int before_last = put_sample(&channel, (int16_t)load_u16(piece, ORDER_LITTLE));
    int last = put_sample(&channel, (int16_t)load_u16(piece + 2, ORDER_LITTLE));
    int level = MIN(piece[4], MAX_LEVEL);
    for (size_t i = 0; i + 2 < frame_count; i++) {
        int code = code_at(piece + PLATINUM_HEADER_SIZE, i);
        int magnitude = code & SIGN_BIT ? code - SIGN_BIT : SIGN_BIT - 1 - code;
        int change = amounts[magnitude] << level >> 1;
        int sample = 2 * last - before_last + (code & SIGN_BIT ? change : -change);
        before_last = last;
        last = put_sample(&channel, sample);
        level = clamp(level + level_changes[magnitude], 0, MAX_LEVEL);
    }
}

static bool decode(const struct block_job *job, struct error *error)
{
    (void)error;
    const struct wem *wem = job->state;
    size_t frame_count = adpcm_block_frames(wem);
    uint8_t *out = job->out;
    for (size_t at = 0; at < job->stored.size; out += frame_count * wem_frame_size(wem)) {
        for (size_t i = 0; i < wem->channels; i++, at += piece_size(wem))
            (wem->codec == WEM_IMA_ADPCM ? decode_ima : decode_platinum)(
                job->stored.data + at, frame_count,
                (struct channel){out + i * WEM_SAMPLE_SIZE, wem_frame_size(wem)});
    }
    return true;
}

struct stream *adpcm_open(struct cache *cache, struct stream *data, const struct wem *wem,
                          struct error *error)
{
    static const struct block_codec codec = {.decode = decode, .free_state = free};
    uint32_t frame_count = adpcm_block_frames(wem);
    size_t total = (size_t)(data->size / wem->block_size);
    size_t step = WEM_BLOCK_FRAMES / frame_count;
    struct block_table table = {data, .count = (total + step - 1) / step, &codec,
                                .state_size = sizeof *wem};
    if (!block_table_allocate(&table, error))
        return NULL;
    memcpy(table.state, wem, sizeof *wem);
    for (size_t i = 0; i < table.count; i++) {
        uint32_t count = (uint32_t)MIN(step, total - i * step);
        table.blocks[i] = (struct block){.stored_offset = (uint64_t)i * step * wem->block_size,
                                         .stored_size = count * wem->block_size,
                                         .size = count * frame_count * wem_frame_size(wem)};
    }
    return block_stream_new(cache, &table, error);
}
