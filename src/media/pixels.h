/* Decoding stored pixels to 8-bit RGBA. */
#ifndef MEDIA_PIXELS_H
#define MEDIA_PIXELS_H

#include "base/error.h"
#include "media/pixel_format.h"

/*
 * Decodes `count` elements that lie side by side. `rgba` takes as many rows as an element is high,
 * each `count` elements wide. The channels that the format lacks are left undefined. Only ASTC
 * depends on `is_srgb`, and only it can fail.
 */
bool pixels_decode(enum pixel_format format, bool is_srgb, const uint8_t *stored, size_t count,
                   uint8_t *rgba, struct error *error);

/* Which of RED to ALPHA a letter of a layout's `channels` stands for. */
size_t channel_of_letter(char letter);

#endif
