/* The archives that Decima games ship their cores in. */
#ifndef DECIMA_ARCHIVES_ARCHIVES_H
#define DECIMA_ARCHIVES_ARCHIVES_H

#include "format/reader.h"

/* For tree/readers.c, each with a comma after it. */
#define DECIMA_ARCHIVE_READERS

#endif
