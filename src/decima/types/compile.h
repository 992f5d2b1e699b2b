/* The steps that compile a database's JSON, in the order in which they run. */
#ifndef DECIMA_TYPES_COMPILE_H
#define DECIMA_TYPES_COMPILE_H

#include <cjson/cJSON.h>

#include "decima/types/database.h"

/* Whether this JSON, which may be NULL, is a database of the given family. */
bool definitions_are_of(const cJSON *root, bool has_type_ids);

/* Fills in each type as declared, and resolves aliases. */
bool definitions_read(struct database *database, const cJSON *root, struct error *error);

/* Works out each class's stored fields, their order and JSON keys. Rejects cyclic or huge bases. */
bool plan_classes(struct database *database, struct error *error);

/* Indexes the classes that can be objects by their RTTIBinaryVersion 2 ids. */
bool type_ids_compute(struct database *database, struct error *error);

#endif
