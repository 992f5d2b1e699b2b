/* The ids by which RTTIBinaryVersion 2 names its classes: hashes of a text that describes each. */
#ifndef DECIMA_TYPES_TYPE_ID_H
#define DECIMA_TYPES_TYPE_ID_H

#include "decima/types/database.h"

/* For every class that can stand in a file by itself. Needs plan_classes. */
bool type_ids_compute(struct database *database, struct error *error);

static inline uint64_t type_id(const struct type *type)
{
    return load_u64(type->digest.bytes, ORDER_LITTLE);
}

#endif
