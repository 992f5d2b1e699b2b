/* The keys of an entity that come from its TEMP. */
#ifndef GLACIER_ENTITIES_FACTORY_H
#define GLACIER_ENTITIES_FACTORY_H

#include "glacier/entities/part.h"

enum {
    BLUEPRINT_INDEX = 4, /* in the root */
};

extern const struct part_format factory_format;

/* Of one sub-entity. */
void factory_put_resource(struct part *factory, size_t number);
void factory_put_properties(struct part *factory, size_t number);

void factory_put_overrides(struct part *factory);

#endif
