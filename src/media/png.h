/* An image as a PNG file: its largest mip, of its first layer or slice, in 8 bits a channel. */
#ifndef MEDIA_PNG_H
#define MEDIA_PNG_H

#include "media/image.h"

struct cache;

/* NULL with no error if there is no decoder for the pixel format, as for BC6H and ASTC. */
struct stream *png_stream(struct cache *cache, const struct image *image, struct error *error);

#endif
