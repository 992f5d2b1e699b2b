/* CAI, a blueprint of the Autobuild ability. A save holds some too. */
#ifndef NINTENDO_SAVES_CAI_H
#define NINTENDO_SAVES_CAI_H

#include "format/document.h"

#define CAI_MAGIC "CmbAct"

void cai_write(struct document *document);

#endif
