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

/* For a list of views. Takes `open`, which calls image_view_open, and any further members. */
/* clang-format off */
#define IMAGE_VIEWS(...)                                     \
    {".dds", LIST_MEDIA, IMAGE_AS_DDS, .open = __VA_ARGS__}, \
    {".png", LIST_MEDIA, IMAGE_AS_PNG, .open = __VA_ARGS__}
/* clang-format on */

struct stream *image_view_open(const struct subject *subject, const struct image *image,
                               struct error *error);

/*
 * Adds the keys that describe `image` to an open object; it need not have passed image_check.
 * `format_code` is the game's own. `fault`, if it holds an error, is why there is no picture.
 */
void image_put_json(struct json *json, const struct image *image, uint32_t format_code,
                    const struct error *fault);

#endif
