/* Guerrilla's Decima engine: Killzone, Until Dawn, Horizon Zero Dawn and Death Stranding. */
#ifndef DECIMA_DECIMA_H
#define DECIMA_DECIMA_H

#include "format/reader.h"

extern const struct reader decima_lz4_reader;
extern const struct reader decima_core_reader;

#endif
