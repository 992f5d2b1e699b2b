/* Reading the definitions of a type database, in any of its dialects. */
#ifndef DECIMA_TYPES_DEFINITIONS_H
#define DECIMA_TYPES_DEFINITIONS_H

#include <cjson/cJSON.h>

#include "decima/types/database.h"

/* Whether this JSON, which may be NULL, is a database of the given family at all. */
bool definitions_are_of(const cJSON *root, bool has_type_ids);

/* Fills in each type as declared, and resolves aliases. */
bool definitions_read(struct database *database, const cJSON *root, struct error *error);

#endif
