/* IO Interactive's Glacier engine: HITMAN 1, 2 and 3. */
#ifndef GLACIER_GLACIER_H
#define GLACIER_GLACIER_H

#include "format/reader.h"

/* For tree/readers.c, each with a comma after it. */
#define GLACIER_READERS

#endif
