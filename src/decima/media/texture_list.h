/* KEY.images: a folder with every image of a TextureList, named by its position. */
#ifndef DECIMA_MEDIA_TEXTURE_LIST_H
#define DECIMA_MEDIA_TEXTURE_LIST_H

#include "format/reader.h"

/* The object with its frame's header, which makes it a core in its own right. */
struct stream *texture_list_open_frame(const struct subject *subject, struct error *error);

/* Reads what texture_list_open_frame gives. */
extern const struct reader texture_list_reader;

#endif
