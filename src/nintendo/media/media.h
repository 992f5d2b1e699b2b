/* Nintendo's textures and sound. */
#ifndef NINTENDO_MEDIA_MEDIA_H
#define NINTENDO_MEDIA_MEDIA_H

#include "format/reader.h"

/* For tree/readers.c, each with a comma after it. */
#define NINTENDO_MEDIA_READERS

#endif
