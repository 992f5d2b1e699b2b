/* AMTA, the metadata of a sound. */
#ifndef NINTENDO_MEDIA_AMTA_H
#define NINTENDO_MEDIA_AMTA_H

#include "format/document.h"

void amta_write(struct document *document);

#endif
