/* Works out how each class is stored: which fields, in which order, under which JSON keys. */
#ifndef DECIMA_TYPES_PLAN_H
#define DECIMA_TYPES_PLAN_H

#include "decima/types/database.h"

/* Afterwards every class is known to have a finite, small ancestry. */
bool plan_classes(struct database *database, struct error *error);

#endif
