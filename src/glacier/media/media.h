/* Glacier's pictures and sound. */
#ifndef GLACIER_MEDIA_MEDIA_H
#define GLACIER_MEDIA_MEDIA_H

#include "format/reader.h"

/* For tree/readers.c, each with a comma after it. */
#define GLACIER_MEDIA_READERS

#endif
