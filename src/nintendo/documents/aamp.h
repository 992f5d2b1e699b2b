/* AAMP parameter archives, which other formats may embed. */
#ifndef NINTENDO_DOCUMENTS_AAMP_H
#define NINTENDO_DOCUMENTS_AAMP_H

#include "format/document.h"

#define AAMP_MAGIC "AAMP"

void aamp_write(struct document *document);

#endif
