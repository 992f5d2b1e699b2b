/* The classes of Horizon Zero Dawn and Death Stranding that are recognised without a database. */
#ifndef DECIMA_CORE_KNOWN_CLASSES_H
#define DECIMA_CORE_KNOWN_CLASSES_H

#include "decima/types/database.h"

struct known_class {
    uint64_t type_id;
    const char *name;
    enum game game;
    unsigned uuid_offset;
    const char *fields; /* the shape (fields/shape.h) of the fields before its tail, or NULL */
};

/* NULL for any other id. */
const struct known_class *known_class_find(uint64_t type_id);

#endif
