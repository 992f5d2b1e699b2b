/* How a model shows a material instance. */
#ifndef GLACIER_MATERIALS_APPEARANCE_H
#define GLACIER_MATERIALS_APPEARANCE_H

#include "media/model/model.h"

/*
 * Adds the MATI that is reference `index` of `user`, and gives its number. It is named by its id if
 * it cannot be had. What is missing is noted in the model.
 */
int32_t appearance_add(struct model *model, const struct document *user, uint32_t index);

#endif
