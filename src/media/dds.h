/* An image as a DDS file: every layer and mip, in the pixel format that it is stored in. */
#ifndef MEDIA_DDS_H
#define MEDIA_DDS_H

#include "media/image.h"

/* NULL is an error. */
struct stream *dds_stream(const struct image *image, struct error *error);

#endif
