/*
 * BWAV, the sound format of later Switch games:
 *
 *     "BWAV", byte-order mark, u16 version, u32 checksum, u16 is prefetch, u16 channel count
 *     per channel: u16 codec, u16 speaker, u32 rate, u32 samples in the whole stream, u32 samples
 *                  here, s16 coefficients[16], u32 data offset in the whole stream, u32 data offset
 *                  here, u16 seek point count, u16 the loop's seek point, s32 loop end, seek points
 *     seek point:  u32 sample, u16 frame header, s16 history[2], u16 padding
 *
 * Each channel's data is a run of its own. A prefetch file holds only the start of a stream.
 */
#ifndef NINTENDO_MEDIA_BWAV_H
#define NINTENDO_MEDIA_BWAV_H

#include "format/view.h"

enum {
    BWAV_MAX_CHANNELS = 16,
    ADPCM_COEFFICIENT_COUNT = 16,
    ADPCM_FRAME_SIZE = 8,
    ADPCM_FRAME_SAMPLES = 14,
};

enum bwav_codec {
    BWAV_PCM16,
    BWAV_ADPCM,
    BWAV_OPUS,
};

struct bwav_channel {
    uint16_t speaker;
    int16_t coefficients[ADPCM_COEFFICIENT_COUNT];
    int16_t history[2]; /* the samples before the first, latest first */
    uint16_t pre_skip;  /* samples that an Opus decoder gives before the first */
    struct range data;  /* within the file: samples, frames or packets */
};

struct bwav {
    enum byte_order order;
    uint16_t version;
    bool is_prefetch;
    enum bwav_codec codec; /* of the data in this file */
    uint32_t rate;
    uint32_t sample_count; /* that every channel has here */
    uint32_t stream_sample_count;
    bool loops;
    uint32_t loop_start, loop_end;
    unsigned channel_count;
    struct bwav_channel channels[BWAV_MAX_CHANNELS];
    uint64_t size; /* up to the furthest end of any channel's data */
};

/* Reads only headers. `content` may go on after the sound. */
bool bwav_read(struct stream *content, struct bwav *sound, struct error *error);

#endif
