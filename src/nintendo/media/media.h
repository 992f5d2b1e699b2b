/* Nintendo's textures and sound. */
#ifndef NINTENDO_MEDIA_MEDIA_H
#define NINTENDO_MEDIA_MEDIA_H

#include "format/reader.h"

extern const struct reader nintendo_bars_reader;
extern const struct reader nintendo_bwav_reader;
extern const struct reader nintendo_bntx_reader;
extern const struct reader nintendo_bfres_reader;
extern const struct reader nintendo_txtg_reader;

#endif
