/* Glacier's pictures and sound. */
#ifndef GLACIER_MEDIA_MEDIA_H
#define GLACIER_MEDIA_MEDIA_H

#include "format/reader.h"

extern const struct reader glacier_texture_reader;
extern const struct reader glacier_image_reader;
extern const struct reader glacier_video_reader;
extern const struct reader glacier_sound_reader;
extern const struct reader glacier_bank_reader;
extern const struct reader glacier_event_reader;

#endif
