/* KEY.png and KEY.dds, for each kind of texture. */
#ifndef DECIMA_MEDIA_PICTURES_H
#define DECIMA_MEDIA_PICTURES_H

#include "decima/media/texture.h"
#include "format/reader.h"

/* Killzone HD, 2 and 3. */
struct stream *picture_open_killzone(const struct subject *subject, struct error *error);

/* Killzone on PS2. */
struct stream *picture_open_ps2(const struct subject *subject, struct error *error);

/* Reads width, height, format, a word and mips, and returns the game's number for the format. */
uint32_t picture_read_killzone_size(struct cursor *in, struct image *image);

/* Horizon and Death Stranding. */
struct stream *picture_open_texture(const struct subject *subject, struct error *error);
struct stream *picture_open_ui(const struct subject *subject, struct error *error);
struct stream *picture_open_first_listed(const struct subject *subject, struct error *error);

/* Reads the image at the decoder's position. */
void picture_read_horizon_texture(struct decoder *decoder, struct decima_texture *texture);

/* KEY.images: `open` gives the object with its frame header, as a core for the reader. */
struct stream *texture_list_open_frame(const struct subject *subject, struct error *error);
extern const struct reader texture_list_reader;

#endif
