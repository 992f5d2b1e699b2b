#include "glacier/packages/inventory.h"

#include "base/key_index.h"
#include "base/memory.h"
#include "format/overlay.h"
#include "glacier/names/resource_id.h"

bool resource_has_type(const struct resource *resource, const char *type)
{
    char letters[TYPE_LENGTH];
    return bytes_equal(resource_type_text(resource->type, letters), bytes_of_string(type));
}

struct inventory *inventory_new(size_t package_count, struct error *error)
{
    size_t size = sizeof(struct inventory) + package_count * sizeof(struct package);
    return memory_zeroed_or_error(1, size, error);
}

const struct resource *inventory_find(const struct inventory *inventory, uint64_t id)
{
    uint32_t number = key_index_find(&inventory->ids, KEY_COLUMN(inventory->resources, id), id);
    return number != NO_ITEM ? &inventory->resources[number] : NULL;
}

static void apply_patches(struct inventory *inventory)
{
    SCOPED(overlay_free) struct overlay overlay = {0};
    struct resource *resources = inventory->resources;
    size_t next = inventory->resource_count;
    size_t first_kept = next;
    for (size_t number = inventory->package_count; number-- > 0;) {
        for (; next > 0 && resources[next - 1].package == number; next--) {
            if (overlay_add(&overlay, overlay_id(&resources[next - 1].id)))
                resources[--first_kept] = resources[next - 1];
        }
        const struct package *package = &inventory->packages[number];
        for (size_t i = 0; i < package->deletion_count; i++)
            overlay_delete(&overlay, overlay_id(&package->deletions[i]));
    }
    inventory->resource_count -= first_kept;
    if (first_kept > 0)
        memmove(resources, resources + first_kept, inventory->resource_count * sizeof *resources);
}

/* Gives each resource's group number in `numbers`. */
static bool count_types(struct inventory *inventory, uint32_t *numbers)
{
    SCOPED(string_set_free) struct string_set types = {0};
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
    return i == inventory->resource_count;
}

/* A counting sort, which keeps each group in file order. */
static bool group_by_type(struct inventory *inventory)
{
    SCOPED_FREE uint32_t *numbers = memory_zeroed(inventory->resource_count, sizeof *numbers);
    inventory->grouped = memory_zeroed(inventory->resource_count, sizeof *inventory->grouped);
    if (!numbers || !inventory->grouped || !count_types(inventory, numbers))
        return false;
    uint32_t end = 0;
    for (size_t i = 0; i < inventory->group_count; i++) {
        end += inventory->groups[i].count;
        inventory->groups[i].first = end;
    }
    for (size_t i = inventory->resource_count; i-- > 0;)
        inventory->grouped[--inventory->groups[numbers[i]].first] = (uint32_t)i;
    return true;
}

bool inventory_index_ids(struct inventory *inventory)
{
    return key_index_build(&inventory->ids, KEY_COLUMN(inventory->resources, id),
                           inventory->resource_count, LAST_WINS);
}

bool inventory_finish(struct inventory *inventory)
{
    if (inventory->is_merged)
        apply_patches(inventory);
    inventory->resources =
        memory_trim(inventory->resources, inventory->resource_count * sizeof(struct resource));
    inventory->resource_capacity = inventory->resource_count;
    return inventory_index_ids(inventory) && group_by_type(inventory);
}

size_t inventory_footprint(const struct inventory *inventory)
{
    size_t size = sizeof *inventory + hash_index_footprint(&inventory->ids) +
                  inventory->resource_count * (sizeof(struct resource) + sizeof(uint32_t)) +
                  inventory->group_capacity * sizeof(struct type_group) +
                  string_set_footprint(&inventory->ignored);
    for (size_t i = 0; i < inventory->package_count; i++)
        size += sizeof(struct package) + inventory->packages[i].deletion_count * sizeof(uint64_t);
    return size;
}

void inventory_free(void *state)
{
    SCOPED_FREE struct inventory *inventory = state;
    for (size_t i = 0; i < inventory->package_count; i++) {
        stream_release(inventory->packages[i].content);
        free(inventory->packages[i].deletions);
    }
    free(inventory->resources);
    free(inventory->groups);
    free(inventory->grouped);
    hash_index_free(&inventory->ids);
    string_set_free(&inventory->ignored);
}
