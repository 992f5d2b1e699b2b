/* The resources of one package, or of a whole partition. */
#ifndef GLACIER_PACKAGES_INVENTORY_H
#define GLACIER_PACKAGES_INVENTORY_H

#include "base/hash_index.h"
#include "base/string_set.h"
#include "format/reader.h"

#define SIZE_WORD_SCRAMBLED (UINT32_C(1) << 31)
#define SIZE_WORD_COMPRESSED_SIZE ((UINT32_C(1) << 30) - 1)

struct package {
    struct stream *content;
    char name[NAME_SIZE];
    unsigned version;
    bool is_patch;
    uint32_t resource_count;
    uint64_t records_offset, data_offset;
    uint64_t *deletions;
    size_t deletion_count;
};

/* References and memory hints stay in the file until a view asks for them. */
struct resource {
    uint64_t id;
    uint64_t offset;
    uint32_t size_word;
    uint32_t size;
    uint32_t record; /* offset from the package's records_offset */
    uint32_t type;
    uint32_t package;
    row_id row;
};

/* The resources of one type are `count` numbers in `grouped`, from `first` on. */
struct type_group {
    uint32_t type;
    uint32_t first, count;
};

struct inventory {
    bool is_merged;
    uint64_t patch_level;       /* if merged; see definition.h */
    struct string_set ignored;  /* the names of the patches above that */
    struct resource *resources; /* in file order */
    size_t resource_count, resource_capacity;
    struct hash_index ids;
    struct type_group *groups;
    size_t group_count, group_capacity;
    uint32_t *grouped;
    size_t package_count;
    struct package packages[]; /* in the order in which they apply */
};

static inline uint32_t resource_stored_size(const struct resource *resource)
{
    uint32_t compressed_size = resource->size_word & SIZE_WORD_COMPRESSED_SIZE;
    return compressed_size > 0 ? compressed_size : resource->size;
}

bool resource_has_type(const struct resource *resource, const char *type);

/* With room for that many packages. */
struct inventory *inventory_new(size_t package_count, struct error *error);

/* Makes inventory_find work before inventory_finish. False if memory is short. */
bool inventory_index_ids(struct inventory *inventory);

/*
 * Call once, after the last package. A merged inventory drops what its patches replace or delete.
 * False if memory is short.
 */
bool inventory_finish(struct inventory *inventory);

/* If two have the same id, the later one. NULL if there is none. */
const struct resource *inventory_find(const struct inventory *inventory, uint64_t id);

size_t inventory_footprint(const struct inventory *inventory);
void inventory_free(void *state);

#endif
