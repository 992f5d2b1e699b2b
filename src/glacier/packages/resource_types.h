/* What each type of resource is, and what the studio's build derives it from. */
#ifndef GLACIER_PACKAGES_RESOURCE_TYPES_H
#define GLACIER_PACKAGES_RESOURCE_TYPES_H

#include "base/bytes.h"

struct resource_type {
    const char *code;
    const char *category;
    const char *description;
    /* Each is a list of file extensions with spaces between. */
    const char *extensions; /* of the resource's own path, after "pc_" */
    const char *intermediates;
    const char *sources;
};

/* Never NULL: a code that is not known has a description that says so. */
const struct resource_type *resource_type_find(struct bytes code);

#endif
