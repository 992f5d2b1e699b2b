/* The views that every texture has, whatever its game. */
#ifndef MEDIA_IMAGE_VIEW_H
#define MEDIA_IMAGE_VIEW_H

#include "format/view.h"
#include "media/image.h"

/* A view's `variant`. */
enum image_variant {
    IMAGE_AS_DDS,
    IMAGE_AS_PNG,
};

/* For a list of views. `opener` describes the image and ends in image_view_open. */
#define IMAGE_VIEWS(opener)                                                                \
    {".dds", LIST_MEDIA, .variant = IMAGE_AS_DDS, .open = (opener)},                       \
    {                                                                                      \
        .suffix = ".png", .listing = LIST_MEDIA, .variant = IMAGE_AS_PNG, .open = (opener) \
    }

struct stream *image_view_open(const struct subject *subject, const struct image *image,
                               struct error *error);

/*
 * Adds the keys that describe `image` to an open object; it need not have passed image_check.
 * `format_code` is the game's own. `fault`, if it holds an error, is why there is no picture.
 */
void image_put_json(struct json *json, const struct image *image, uint32_t format_code,
                    const struct error *fault);

#endif
