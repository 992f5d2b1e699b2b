/* Decoding stored pixels to 8-bit RGBA. */
#ifndef MEDIA_PIXELS_H
#define MEDIA_PIXELS_H

#include <stddef.h>

#include "media/pixel_format.h"

bool pixels_can_decode(enum pixel_format format);

/*
 * Decodes `count` elements that lie side by side. `rgba` takes as many rows as an element is high,
 * each `count` elements wide. The channels that the format lacks are left undefined.
 */
void pixels_decode(enum pixel_format format, const uint8_t *stored, size_t count, uint8_t *rgba);

/* Which of RED to ALPHA a letter of a layout's `channels` stands for. */
size_t channel_of_letter(char letter);

#endif
