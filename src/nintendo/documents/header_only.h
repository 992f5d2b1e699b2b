/* Compiled shaders (BNSH) and particles (VFXB), of which only the header is understood. */
#ifndef NINTENDO_DOCUMENTS_HEADER_ONLY_H
#define NINTENDO_DOCUMENTS_HEADER_ONLY_H

#include "format/document.h"

#define VFXB_MAGIC "VFXB    "

void vfxb_write(struct document *document);

#endif
