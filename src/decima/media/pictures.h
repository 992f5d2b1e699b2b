/* KEY.png and KEY.dds, for each kind of texture. */
#ifndef DECIMA_MEDIA_PICTURES_H
#define DECIMA_MEDIA_PICTURES_H

#include "decima/media/texture.h"

struct stream *picture_open_killzone_hd(const struct subject *subject, struct error *error);
struct stream *picture_open_killzone_2(const struct subject *subject, struct error *error);
struct stream *picture_open_killzone_3(const struct subject *subject, struct error *error);

/* Horizon and Death Stranding. */
struct stream *picture_open_texture(const struct subject *subject, struct error *error);
struct stream *picture_open_ui(const struct subject *subject, struct error *error);
struct stream *picture_open_large_ui(const struct subject *subject, struct error *error);
struct stream *picture_open_first_listed(const struct subject *subject, struct error *error);

/* The image of those two games that the decoder is at. */
void picture_read_horizon_texture(struct decoder *decoder, struct decima_texture *texture);

#endif
