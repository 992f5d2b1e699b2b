/* KEY.png and KEY.dds, for each kind of texture. */
#ifndef DECIMA_MEDIA_PICTURES_H
#define DECIMA_MEDIA_PICTURES_H

#include "decima/media/texture.h"

struct stream *open_killzone_hd_picture(const struct subject *subject, struct error *error);
struct stream *open_killzone_2_picture(const struct subject *subject, struct error *error);
struct stream *open_killzone_3_picture(const struct subject *subject, struct error *error);

/* Horizon and Death Stranding. */
struct stream *open_texture_picture(const struct subject *subject, struct error *error);
struct stream *open_ui_picture(const struct subject *subject, struct error *error);
struct stream *open_large_ui_picture(const struct subject *subject, struct error *error);
struct stream *open_first_listed_picture(const struct subject *subject, struct error *error);

/* The image of those two games that the decoder is at. */
void read_horizon_texture(struct decoder *decoder, struct texture *texture);

#endif
