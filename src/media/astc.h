/* ASTC, through Arm's astcenc, which is loaded when the first block is decoded. */
#ifndef MEDIA_ASTC_H
#define MEDIA_ASTC_H

#include "base/error.h"
#include "media/pixel_format.h"

/* As pixels_decode, from any thread. A block that is invalid or of high dynamic range is magenta.
 */
bool astc_decode(enum pixel_format format, bool is_srgb, const uint8_t *stored, size_t count,
                 uint8_t *rgba, struct error *error);

#endif
