/*
 * Readers for the tails of textures, for the media views. The decoder must be at the tail. They
 * also write its JSON, if the decoder is writing.
 */
#ifndef DECIMA_FIELDS_MEDIA_TAILS_H
#define DECIMA_FIELDS_MEDIA_TAILS_H

#include "decima/fields/decoder.h"

enum texture_shape {
    SHAPE_FLAT,
    SHAPE_VOLUME,
    SHAPE_CUBE,
    SHAPE_ARRAY,
};

/* A chain of mips: the largest may be in a stream file, and the rest are in the core. */
struct stored_pixels {
    struct data_source source;
    uint64_t streamed_size;
    struct range inline_range;
    bool is_tiled; /* as on the PS4 */
};

/* As stored. `format` is a value of the game's EPixelFormat. */
struct texture_header {
    uint32_t shape, format;
    uint32_t width, height, mips;
    uint32_t slices; /* an array's length; for a volume, log2 of its depth in the low byte */
    struct stored_pixels pixels;
};

/* Horizon and Death Stranding. A Texture's tail is one image; `key` is for its JSON. */
void tail_read_image(struct decoder *decoder, const char *key, struct texture_header *header);
/* An image that the UITexture lacks is left as it was. */
void tail_read_ui_images(struct decoder *decoder, struct texture_header *normal,
                         struct texture_header *large);
/* Reads the start of a TextureList. That many images follow. */
size_t tail_read_image_count(struct decoder *decoder);

/* Killzone 3. */
void tail_read_ps3_texture(struct decoder *decoder, struct texture_header *header);

/* Numbered as in Horizon. */
enum wave_encoding {
    WAVE_PCM,
    WAVE_PCM_FLOAT,
    WAVE_XWMA,
    WAVE_ATRAC9,
    WAVE_MP3,
    WAVE_ADPCM,
    WAVE_AAC,
    WAVE_UNKNOWN,
};

#endif
