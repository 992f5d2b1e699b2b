/* What a model needs of a MATI. */
#ifndef GLACIER_MATERIALS_MATI_H
#define GLACIER_MATERIALS_MATI_H

#include "media/model/model.h"

/* Fills in all but the picture. */
void mati_read_material(struct document *document, struct material *material);

/* These give an index among its references, or NO_REFERENCE. */
uint32_t mati_class(const struct document *document);
uint32_t mati_texture(struct document *document, struct bytes slot);

#endif
