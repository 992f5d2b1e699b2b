#include "glacier/packages/inventory.h"

#include "base/hash.h"
#include "base/memory.h"
#include "base/string_set.h"

struct inventory *inventory_new(size_t package_count, struct error *error)
{
    struct inventory *inventory = memory_zeroed(1, sizeof *inventory);
    if (inventory && (inventory->packages = memory_zeroed(package_count, sizeof(struct package))))
        return inventory;
    free(inventory);
    error_no_memory(error);
    return NULL;
}

static struct resource *search(const struct inventory *inventory, uint64_t id,
                               struct hash_probe *probe)
{
    *probe = hash_index_probe(&inventory->ids, hash_pair(id, 0));
    for (uint32_t number; hash_probe_next(probe, &number);) {
        if (inventory->resources[number].id == id)
            return &inventory->resources[number];
    }
    return NULL;
}

const struct resource *inventory_find(const struct inventory *inventory, uint64_t id)
{
    struct hash_probe probe;
    return search(inventory, id, &probe);
}

/* Goes backwards, so that the last of each id is the one indexed. */
static bool index_ids(struct inventory *inventory)
{
    if (!hash_index_reset(&inventory->ids, inventory->resource_count))
        return false;
    for (size_t i = inventory->resource_count; i-- > 0;) {
        struct hash_probe probe;
        if (!search(inventory, inventory->resources[i].id, &probe))
            hash_probe_insert(&probe, (uint32_t)i);
    }
    return true;
}

/* A patch deletes before it adds, so its deletions reach only into earlier packages. */
static void mark_survivors(const struct inventory *inventory, bool *survives)
{
    const struct resource *resources = inventory->resources;
    for (size_t i = 0; i < inventory->resource_count; i++)
        survives[i] = inventory_find(inventory, resources[i].id) == &resources[i];
    for (size_t number = 0; number < inventory->package_count; number++) {
        const struct package *patch = &inventory->packages[number];
        for (size_t i = 0; i < patch->deletion_count; i++) {
            const struct resource *latest = inventory_find(inventory, patch->deletions[i]);
            if (latest && latest->package < number)
                survives[latest - resources] = false;
        }
    }
}

static bool apply_patches(struct inventory *inventory)
{
    bool *survives = memory_zeroed(inventory->resource_count, sizeof *survives);
    if (!survives)
        return false;
    mark_survivors(inventory, survives);
    size_t kept = 0;
    for (size_t i = 0; i < inventory->resource_count; i++) {
        if (survives[i])
            inventory->resources[kept++] = inventory->resources[i];
    }
    free(survives);
    inventory->resource_count = kept;
    return index_ids(inventory);
}

/* Gives each resource's group number in `numbers`. */
static bool count_types(struct inventory *inventory, uint32_t *numbers)
{
    struct string_set types = {0};
    size_t i = 0;
    for (; i < inventory->resource_count; i++) {
        uint32_t type = inventory->resources[i].type;
        numbers[i] = string_set_add(&types, bytes_of(&type, sizeof type));
        if (numbers[i] == STRING_SET_NONE ||
            !ARRAY_RESERVE(inventory->groups, inventory->group_capacity, types.count))
            break;
        if (numbers[i] == inventory->group_count)
            inventory->groups[inventory->group_count++] = (struct type_group){.type = type};
        inventory->groups[numbers[i]].count++;
    }
    string_set_free(&types);
    return i == inventory->resource_count;
}

/* A counting sort, which keeps each group in file order. */
static bool group_by_type(struct inventory *inventory)
{
    uint32_t *numbers = memory_zeroed(inventory->resource_count, sizeof *numbers);
    inventory->grouped = memory_zeroed(inventory->resource_count, sizeof *inventory->grouped);
    bool is_counted = numbers && inventory->grouped && count_types(inventory, numbers);
    if (is_counted) {
        uint32_t end = 0;
        for (size_t i = 0; i < inventory->group_count; i++) {
            end += inventory->groups[i].count;
            inventory->groups[i].first = end;
        }
        for (size_t i = inventory->resource_count; i-- > 0;)
            inventory->grouped[--inventory->groups[numbers[i]].first] = (uint32_t)i;
    }
    free(numbers);
    return is_counted;
}

bool inventory_finish(struct inventory *inventory)
{
    if (!index_ids(inventory) || (inventory->is_merged && !apply_patches(inventory)))
        return false;
    inventory->resources =
        memory_trim(inventory->resources, inventory->resource_count * sizeof(struct resource));
    inventory->resource_capacity = inventory->resource_count;
    return group_by_type(inventory);
}

size_t inventory_footprint(const struct inventory *inventory)
{
    size_t size = sizeof *inventory + hash_index_footprint(&inventory->ids) +
                  inventory->resource_count * (sizeof(struct resource) + sizeof(uint32_t)) +
                  inventory->group_capacity * sizeof(struct type_group);
    for (size_t i = 0; i < inventory->package_count; i++)
        size += sizeof(struct package) + inventory->packages[i].deletion_count * sizeof(uint64_t);
    return size;
}

void inventory_free(struct inventory *inventory)
{
    for (size_t i = 0; i < inventory->package_count; i++) {
        stream_release(inventory->packages[i].content);
        free(inventory->packages[i].deletions);
    }
    free(inventory->packages);
    free(inventory->resources);
    free(inventory->groups);
    free(inventory->grouped);
    hash_index_free(&inventory->ids);
    free(inventory);
}
