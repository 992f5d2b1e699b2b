/* Picking a type database by a core's content, since neither says which game it is from. */
#ifndef DECIMA_VERSIONS_PICK_DATABASE_H
#define DECIMA_VERSIONS_PICK_DATABASE_H

#include "decima/core/core.h"

/* Equal ids mean equal layouts, so each group takes its class from any database that has it. */
void pick_databases_by_id(struct core *core, struct context *context);

/*
 * Takes the database that has the core's classes and decodes its objects best, and leaves the
 * objects located with it. If it does not fit either, its types are kept for error messages.
 */
void pick_database_by_name(struct core *core, struct context *context, uint64_t payloads_offset);

#endif
