/* An RPKG, or a partition's packages merged, as a folder. */
#include <inttypes.h>

#include "base/memory.h"
#include "format/formats.h"
#include "glacier/names/resource_id.h"
#include "glacier/packages/mod_layers.h"
#include "glacier/packages/mod_names.h"
#include "glacier/packages/package_views.h"
#include "glacier/packages/partition.h"
#include "glacier/packages/payload.h"
#include "glacier/packages/placement.h"
#include "glacier/packages/resource_search.h"
#include "glacier/packages/rpkg.h"
#include "glacier/settings/definition.h"

/* An error in one package is reported, and does not affect the others. */
static void read_part(struct container *container, struct inventory *inventory, const char *name)
{
    struct error fault = {0};
    SCOPED_STREAM struct stream *content =
        context_open(container->context, FIND_BESIDE, name, &fault);
    if (!content) {
        format_error(&fault, NO_OFFSET, "it cannot be opened");
        error_remedy(&fault, "until it is restored, files that it replaces show an older version");
    }
    if (!content || !rpkg_read(inventory, content, name, &fault)) {
        error_prefix(&fault, "%s: ", name);
        catalog_add_fault(container->catalog, &fault);
    }
}

static uint64_t read_patch_level(struct container *container)
{
    struct error fault = {0};
    uint64_t level = definition_patch_level(container->context, FIND_BESIDE, DEFINITION_NAME,
                                            container->name, &fault);
    if (fault.code != 0) {
        error_prefix(&fault, "all patches apply, since " DEFINITION_NAME " is damaged: ");
        catalog_add_fault(container->catalog, &fault);
    }
    return level;
}

static bool ignore_part(struct container *container, struct inventory *inventory, const char *name)
{
    struct error notice = {0};
    format_error(&notice, NO_OFFSET,
                 "%s is left out, as in the game: " DEFINITION_NAME " has patchlevel=%" PRIu64,
                 name, inventory->patch_level);
    error_remedy(&notice, "raise that to %" PRIu64, partition_patch_number(name));
    context_notice(container->context, &notice);
    return string_set_add(&inventory->ignored, bytes_of_string(name)) != STRING_SET_NONE;
}

static bool read_partition(struct container *container, struct inventory *inventory,
                           struct error *error)
{
    SCOPED_FREE const char **names = memory_zeroed(container->part_count, sizeof *names);
    if (!names)
        return error_no_memory(error);
    for (size_t i = 0; i < container->part_count; i++)
        names[i] = container->parts[i];
    qsort(names, container->part_count, sizeof *names, partition_compare);
    inventory->patch_level = read_patch_level(container);
    for (size_t i = 0; i < container->part_count; i++) {
        if (partition_patch_number(names[i]) <= inventory->patch_level)
            read_part(container, inventory, names[i]);
        else if (!ignore_part(container, inventory, names[i]))
            return error_no_memory(error);
    }
    mod_layers_add(container, inventory);
    return true;
}

static bool index_package(struct container *container, struct error *error)
{
    struct inventory *inventory =
        inventory_new(MAX(container->part_count + container->mod_part_count, 1), error);
    if (!inventory)
        return false;
    inventory->is_merged = !container->content;
    bool is_read = inventory->is_merged
                       ? read_partition(container, inventory, error)
                       : rpkg_read(inventory, container->content, container->name, error);
    container->state = inventory;
    if (inventory->package_count == 0 && inventory->ignored.count == 0)
        return is_read;
    if (!inventory_finish(inventory))
        return error_no_memory(error);
    container->state_size = inventory_footprint(inventory);
    if (inventory->resource_count == inventory->packages->resource_count)
        catalog_set_unsplit(container->catalog, (struct range){0});
    catalog_add_views(container->catalog, &(struct entry){.name = bytes_of_string("info"),
                                                          .views = package_info_views});
    placement_add_resources(container, inventory);
    return is_read;
}

static uint64_t member_size(const void *inventory, uint32_t number)
{
    return ((const struct inventory *)inventory)->resources[number].size;
}

static struct stream *open_member(const struct subject *subject, struct error *error)
{
    const struct inventory *inventory = subject->state;
    const struct resource *resource = &inventory->resources[subject->item];
    return payload_open(context_cache(subject->context), &inventory->packages[resource->package],
                        resource, error);
}

static struct stream *member_package(const void *state, uint32_t number)
{
    const struct inventory *inventory = state;
    return inventory->packages[inventory->resources[number].package].content;
}

static row_id find_id(const void *inventory, const char *name, size_t *id_length)
{
    uint64_t id;
    const struct resource *resource =
        resource_id_parse(name, &id) ? inventory_find(inventory, id) : NULL;
    *id_length = ID_DIGITS;
    return resource ? resource->row : NO_ROW;
}

static bool deletion(const void *state, size_t number, char id[NAME_SIZE])
{
    const struct inventory *inventory = state;
    if (inventory->package_count == 0 || number >= inventory->packages->deletion_count)
        return false;
    uint64_t deleted = inventory->packages->deletions[number];
    *(inventory_find(inventory, deleted) ? id : resource_id_write(id, deleted)) = '\0';
    return true;
}

const struct reader glacier_package_reader = {
    .name = "Glacier RPKG",
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(PACKAGE_EXTENSION),
    .probe = rpkg_probe,
    .index = index_package,
    .free_state = inventory_free,
    .is_archive = true,
    .is_package = true,
    .member_size = member_size,
    .open_member = open_member,
    .member_references = resource_list_references,
    .file_references = resource_list_references_of_file,
    .find_id = find_id,
    .merged_name = partition_name,
    .member_package = member_package,
    .holds = mod_name_is_merged,
    .id_of_path = mod_name_id,
    .deletion = deletion,
    .merged_name_of_mod_file = mod_name_partition,
};
