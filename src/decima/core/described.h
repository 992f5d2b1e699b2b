/* What Core<1.79> (Killzone for PS2, Killzone HD) holds beyond the other versions. */
#ifndef DECIMA_CORE_DESCRIBED_H
#define DECIMA_CORE_DESCRIBED_H

#include "decima/core/core.h"

struct attribute {
    struct bytes name; /* Category.Name */
    struct bytes key;  /* in JSON: distinct within its description */
    uint32_t type;     /* four letters, each with a flag in its top bit */
    uint32_t layout;   /* alignment and size; all ones for a string */
    int32_t offset;    /* -1 if it is not stored */
};

/* How the objects of one or more runs are laid out. */
struct description {
    uint32_t group;
    uint32_t count_slots;
    struct attribute *attributes;
    size_t attribute_count;
};

struct described_object {
    uint32_t id; /* what references hold */
    uint32_t description;
    uint32_t stream_offset, stream_size;
};

struct described {
    struct description *descriptions; /* distinct ones */
    size_t description_capacity;
    struct string_set description_bytes; /* numbered like `descriptions` */
    struct described_object *objects;    /* numbered like the core's */
    size_t object_capacity;
    struct hash_index ids;
};

/* Without its category. */
struct bytes attribute_short_name(const struct attribute *attribute);

/* These accept NULL. */
void described_free(struct described *described);
size_t described_footprint(const struct described *described);

/* Call once, after the last object. False if memory is short. */
bool described_index_ids(struct core *core);

/* The first object with this id, or NULL. */
const struct object *described_find(const struct core *core, uint32_t id);

static inline const struct described_object *described_of(const struct core *core,
                                                          const struct object *object)
{
    return &core->described->objects[object - core->objects];
}

#endif
