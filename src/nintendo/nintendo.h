/* Nintendo's formats, as in Tears of the Kingdom and Breath of the Wild. */
#ifndef NINTENDO_NINTENDO_H
#define NINTENDO_NINTENDO_H

#include "format/reader.h"

extern const struct reader zstd_reader, yaz0_reader, mcpk_reader, sarc_reader;

/* For tree/readers.c, each with a comma after it. */
#define NINTENDO_READERS &zstd_reader, &yaz0_reader, &mcpk_reader, &sarc_reader,

#endif
