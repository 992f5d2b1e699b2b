/* Nintendo's formats, as in Tears of the Kingdom and Breath of the Wild. */
#ifndef NINTENDO_NINTENDO_H
#define NINTENDO_NINTENDO_H

#include "format/reader.h"

extern const struct reader zstd_reader, yaz0_reader, mcpk_reader, sarc_reader;
extern const struct reader aamp_reader, ainb_reader, blal_reader, bstar_reader, msbt_reader;
extern const struct reader byml_reader, byml_effects_reader, byml_tags_reader, size_table_reader;
extern const struct reader nintendo_header_reader, nintendo_opaque_reader;

#endif
