/* A texture of any of the games, once its header is read, and the files that are made of it. */
#ifndef DECIMA_MEDIA_TEXTURE_H
#define DECIMA_MEDIA_TEXTURE_H

#include "decima/fields/media_tails.h"
#include "media/image.h"

/* Starts zeroed. */
struct decima_texture {
    struct image image; /* of the whole chain; with PIXELS_UNKNOWN there is no picture */
    struct stored_pixels pixels;
    /* If not 0, each layer has its own chain, aligned to this. Else each mip has all layers. */
    uint32_t layer_alignment;
    bool is_morton;
    uint8_t byte_of_channel[RGBA_SIZE]; /* see morton.h */
};

/* Fills in a texture from the subject's object. Reports failure through the decoder's cursor. */
typedef void texture_finder(struct decoder *decoder, const struct subject *subject,
                            struct decima_texture *texture);

/*
 * The PNG or the DDS, by the variant of the subject's view. Without its stream file, a texture is
 * as large as its largest inline mip.
 */
struct stream *texture_open_picture(const struct subject *subject, const struct core *core,
                                    texture_finder *find, struct error *error);

#endif
