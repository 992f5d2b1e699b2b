/* X.bfres.glb: the models of a BFRES, joined with their textures. */
#ifndef NINTENDO_MEDIA_BFRES_GLB_H
#define NINTENDO_MEDIA_BFRES_GLB_H

#include "format/reader.h"

/* The view's `open` and `exists`. */
struct stream *bfres_open_glb(const struct subject *subject, struct error *error);
enum presence bfres_glb_exists(const struct subject *subject, struct bytes head);

#endif
