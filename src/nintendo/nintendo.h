/* Nintendo's formats, as in Tears of the Kingdom and Breath of the Wild. */
#ifndef NINTENDO_NINTENDO_H
#define NINTENDO_NINTENDO_H

#include "format/reader.h"

/* For tree/readers.c, each with a comma after it. */
#define NINTENDO_READERS

#endif
