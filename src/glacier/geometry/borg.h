/* A BORG's bones, for a model. */
#ifndef GLACIER_GEOMETRY_BORG_H
#define GLACIER_GEOMETRY_BORG_H

#include "media/model/model.h"

/* The model must have no others. */
void borg_add_bones(struct document *document, struct model *model);

#endif
