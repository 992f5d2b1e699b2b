/* Following references into other cores, whose tables are borrowed from the cache. */
#ifndef DECIMA_VIEWS_LINKS_H
#define DECIMA_VIEWS_LINKS_H

#include "decima/fields/decoder.h"

/* An object, with a decoder for the core that it is in. */
struct linked_object {
    struct decoder *decoder;
    const struct object *object; /* NULL if the reference is null or does not resolve */
    uint8_t uuid[UUID_SIZE];
    bool is_null;
    const char *path; /* of another core, without ".core"; or NULL */
};

/* Starts zeroed but for `context`. */
struct links {
    struct context *context;
    struct string_set paths;
    struct linked_core **cores; /* numbered like the paths; NULL for one that is not there */
    size_t capacity;
    struct linked_core *opened; /* a list of the distinct ones */
};

/* Reads the reference that `decoder` is at. The result lasts until links_close. */
struct linked_object links_read(struct links *links, struct decoder *decoder);

/* The same for a field of a linked object. */
struct linked_object links_follow(struct links *links, const struct linked_object *from,
                                  const char *field);

void links_close(struct links *links);

#endif
