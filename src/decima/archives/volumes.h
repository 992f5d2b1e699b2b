/* Archives that are split into several files in one folder. */
#ifndef DECIMA_ARCHIVES_VOLUMES_H
#define DECIMA_ARCHIVES_VOLUMES_H

#include "format/reader.h"

/* The suffix of the first part of a file that was split to fit on FAT32. */
#define FIRST_PART_SUFFIX ".66600"

/* The container's content, followed by its later parts if it is the first of several. */
struct stream *volumes_join_parts(const struct container *container, struct error *error);

/* Volume `number` of FILES.DAT: itself, FILES01.DAT, and so on. If missing, a format error. */
struct stream *volumes_open_numbered(const struct container *container, unsigned number,
                                     struct error *error);

#endif
