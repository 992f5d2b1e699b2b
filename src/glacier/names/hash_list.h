/* Packages hold no names. The user's hash lists give the paths behind the ids. */
#ifndef GLACIER_NAMES_HASH_LIST_H
#define GLACIER_NAMES_HASH_LIST_H

#include "format/reader.h"

struct resource_title {
    struct bytes text; /* empty if no list has the id; lasts as long as the mount */
    bool is_path;      /* it hashes to the id; otherwise it is only a hint */
};

struct resource_title hash_list_find(struct context *context, uint64_t id);

/* Writes a resource as mod tools spell it: by its path where that is known, else by its id. */
void hash_list_write_name(struct json *json, struct context *context, uint64_t id);

#endif
