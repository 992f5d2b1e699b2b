/* The keys of an entity that come from its TBLU. */
#ifndef GLACIER_ENTITIES_BLUEPRINT_H
#define GLACIER_ENTITIES_BLUEPRINT_H

#include "glacier/entities/groups.h"
#include "glacier/entities/part.h"

/* Starts zeroed, and must not move once it is open. */
struct blueprint {
    struct part part;
    struct key_set ids;
    struct groups connections; /* by sub-entity, section, key and inner key */
    size_t next_connection;
    struct error fault; /* about a connection that belongs to no sub-entity */
};

/* Reads the ids. Errors go to the document. */
bool blueprint_open(struct blueprint *blueprint, struct document *document);
void blueprint_close(struct blueprint *blueprint);

void blueprint_put_name(struct blueprint *blueprint, size_t number);
void blueprint_put_resource(struct blueprint *blueprint, size_t number);

/* Call the first once, and then the second for each sub-entity in turn. */
void blueprint_find_connections(struct blueprint *blueprint);
void blueprint_put_connections(struct blueprint *blueprint, size_t number);

void blueprint_put_overrides(struct blueprint *blueprint);

#endif
