#include "glacier/packages/resource_search.h"

#include <ctype.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/string_set.h"
#include "format/formats.h"
#include "format/overlay.h"
#include "format/related.h"
#include "glacier/packages/mod_names.h"
#include "glacier/packages/package_views.h"
#include "glacier/packages/partition.h"
#include "glacier/packages/payload.h"
#include "glacier/settings/definition.h"
#include "text/text.h"

struct search {
    struct context *context;
    uint64_t id;
    const char *type;
    struct references *references; /* NULL if they are not wanted */
    struct error *error;
    struct buffer *link;   /* NULL if it is not wanted */
    enum find_scope scope; /* of other packages */
    const char *folder;    /* the same: empty, or RUNTIME_FOLDER */
    /* Of the package that the requester is in. Empty and 0 if it is loose or merged. */
    char own_partition[NAME_SIZE];
    uint64_t own_patch;
};

static bool collect_package(void *packages, const char *name)
{
    return !text_ends_with_nocase(name, PACKAGE_EXTENSION) ||
           string_set_add(packages, bytes_of_string(name)) != STRING_SET_NONE;
}

static int compare_latest_first(const void *a, const void *b)
{
    const char *first = (const char *)((const struct bytes *)a)->data;
    const char *second = (const char *)((const struct bytes *)b)->data;
    uint64_t first_patch = partition_patch_number(first);
    uint64_t second_patch = partition_patch_number(second);
    if (first_patch != second_patch)
        return first_patch > second_patch ? -1 : 1;
    return strverscmp(first, second);
}

static bool deletes(const struct package *package, uint64_t id)
{
    for (size_t i = 0; i < package->deletion_count; i++) {
        if (package->deletions[i] == id)
            return true;
    }
    return false;
}

static void find_own_package(struct search *search)
{
    SCOPED(buffer_free) struct buffer path = buffer_empty(SIZE_MAX);
    related_append_path(search->context, related_self(search->context), &path, search->error);
    buffer_string(&path);
    char *rest = buffer_check(&path, search->error) ? (char *)path.data : NULL;
    for (const char *name; (name = strsep(&rest, "/")) && rest;) {
        char partition[NAME_SIZE];
        if (strlen(name) < NAME_SIZE && partition_name(name, partition)) {
            snprintf(search->own_partition, NAME_SIZE, "%s", partition);
            search->own_patch = partition_patch_number(name);
        }
    }
}

static bool is_own_partition(const struct search *search, const char *name)
{
    char partition[NAME_SIZE];
    return search->scope == FIND_NEARBY && partition_name(name, partition) &&
           strcmp(partition, search->own_partition) == 0;
}

/*
 * A later patch has what was made for its own version of the requester. One that the game ignores
 * is still used by its fellows of the same mod.
 */
static bool is_left_out(const struct search *search, const char *name, const char *partition)
{
    uint64_t patch = partition_patch_number(name);
    if (patch <= (search->scope == FIND_NEARBY ? search->own_patch : 0))
        return false;
    char path[sizeof RUNTIME_FOLDER "/" DEFINITION_NAME];
    snprintf(path, sizeof path, "%s/" DEFINITION_NAME, search->folder);
    struct error ignored = {0}; /* the merged folder reports it */
    return is_own_partition(search, name) ||
           patch >
               definition_patch_level(search->context, search->scope, path, partition, &ignored);
}

static struct stream *open_resource(const struct search *search, const struct inventory *inventory,
                                    const struct resource *resource)
{
    SCOPED(buffer_free) struct buffer meta = buffer_empty(MAX_VIEW_SIZE);
    if (search->references &&
        !(resource_make_meta(inventory, resource, &meta, search->error) &&
          references_parse(buffer_bytes(&meta), search->references, search->error)))
        return NULL;
    return payload_open(context_cache(search->context), inventory->packages, resource,
                        search->error);
}

/* A patch's deletions apply only to its own partition, so the overlay is keyed by partition. */
static struct stream *open_in_package(const struct search *search, const char *name,
                                      struct overlay *partitions)
{
    char partition[NAME_SIZE] = "";
    partition_name(name, partition);
    if (is_left_out(search, name, partition))
        return NULL;
    char path[sizeof RUNTIME_FOLDER + NAME_SIZE];
    snprintf(path, sizeof path, "%s/%s", search->folder, name);
    SCOPED(loan_return) struct loan hold;
    const struct inventory *inventory = context_borrow(
        search->context, search->scope, path, &glacier_package_reader, &hold, search->error);
    if (!inventory && search->error->code != 0)
        error_prefix(search->error, "%s, which may hold its %s: ", name, search->type);
    const struct resource *resource = inventory ? inventory_find(inventory, search->id) : NULL;
    if (resource && resource_has_type(resource, search->type) &&
        overlay_add(partitions, bytes_of_string(partition))) {
        char id[ID_DIGITS + 1] = "";
        resource_id_write(id, search->id);
        if (search->link)
            context_link(search->context, path, id, ".png", search->link, search->error);
        return open_resource(search, inventory, resource);
    }
    if (inventory && inventory->package_count > 0 && deletes(inventory->packages, search->id))
        overlay_delete(partitions, bytes_of_string(partition));
    return NULL;
}

static struct stream *open_in_packages(const struct search *search, struct overlay *partitions)
{
    SCOPED(string_set_free) struct string_set packages = {0};
    struct stream *stream = NULL;
    if (search->folder[0] == '\0')
        context_list(search->context, search->scope, collect_package, &packages, search->error);
    else
        context_list_folder(search->context, search->scope, search->folder, collect_package,
                            &packages, search->error);
    if (packages.count > 0)
        qsort(packages.strings, packages.count, sizeof *packages.strings, compare_latest_first);
    for (int pass = 0; pass < 2; pass++) { /* its own partition, and then the others */
        for (size_t i = 0; i < packages.count && !stream && search->error->code == 0; i++) {
            const char *name = (const char *)packages.strings[i].data;
            if (is_own_partition(search, name) == (pass == 0))
                stream = open_in_package(search, name, partitions);
        }
    }
    return stream;
}

/* Those nearby lie over those of base=, and each place has its own definition. */
static struct stream *open_in_other_packages(struct search search, enum find_scope scope)
{
    static const struct {
        enum find_scope scope;
        const char *folder;
    } places[] = {{FIND_NEARBY, ""},
                  {FIND_NEARBY, RUNTIME_FOLDER},
                  {FIND_IN_BASE, ""},
                  {FIND_IN_BASE, RUNTIME_FOLDER}};
    SCOPED(overlay_free) struct overlay partitions = {0};
    struct stream *stream = NULL;
    for (size_t i = 0; i < COUNT_OF(places) && !stream && search.error->code == 0; i++) {
        search.scope = places[i].scope;
        search.folder = places[i].folder;
        if (scope == FIND_FROM_ROOT || scope == search.scope)
            stream = open_in_packages(&search, &partitions);
    }
    return stream;
}

/* A mod's file with no .meta keeps the references of the resource that it replaces. */
static bool read_references(const struct search *search, enum find_scope scope, const char *path)
{
    if (references_read(search->context, scope, path, search->references, search->error) &&
        !search->references->is_known)
        stream_release(open_in_other_packages(*search, FIND_IN_BASE));
    return search->error->code == 0;
}

/* Looks for FOLDER/SUBFOLDER/ID.TYPE. */
static struct stream *open_in_folder(const struct search *search, const char *folder,
                                     const char *subfolder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%016" PRIX64 ".%s", folder, subfolder, search->id,
             search->type);
    SCOPED_STREAM struct stream *stream =
        context_open(search->context, FIND_FROM_ROOT, path, search->error);
    if (!stream || (search->references && !read_references(search, FIND_FROM_ROOT, path)))
        return NULL;
    if (search->link)
        context_link(search->context, path, NULL, ".png", search->link, search->error);
    return stream_retain(stream);
}

static bool collect_partition(void *partitions, const char *name)
{
    char partition[NAME_SIZE];
    return !(partition_name(name, partition) || mod_name_partition(name, partition)) ||
           string_set_add(partitions, bytes_of_string(partition)) != STRING_SET_NONE;
}

/* Only the merged folders have the mods in them, and are listed in place of the packages. */
static struct stream *open_in_other_partitions(const struct search *search)
{
    SCOPED(string_set_free) struct string_set partitions = {0};
    struct stream *stream = NULL;
    context_list(search->context, FIND_FROM_ROOT, collect_partition, &partitions, search->error);
    for (size_t i = 0; i < partitions.count && !stream && search->error->code == 0; i++)
        stream = open_in_folder(search, (const char *)partitions.strings[i].data, ".by-id");
    return stream;
}

static struct stream *run(struct search *search)
{
    const char *const folders[] = {".by-id", "", search->type};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct stream *stream = open_in_folder(search, "", folders[i]);
        if (stream || search->error->code != 0)
            return stream;
    }
    find_own_package(search);
    bool has_mods = context_settings(search->context).has_mods;
    if (search->own_partition[0] == '\0' && (has_mods || search->link)) {
        struct stream *stream = open_in_other_partitions(search);
        if (stream || has_mods || search->error->code != 0)
            return stream;
    }
    return open_in_other_packages(*search, FIND_FROM_ROOT);
}

struct stream *resource_open(struct context *context, uint64_t id, const char *type,
                             struct references *references, struct error *error)
{
    return run(&(struct search){context, id, type, references, error});
}

struct stream *resource_open_and_link(struct context *context, uint64_t id, const char *type,
                                      struct buffer *link, struct error *error)
{
    return run(&(struct search){context, id, type, NULL, error, link});
}

bool resource_read_references(const struct subject *subject, struct references *references,
                              struct error *error)
{
    char type[TYPE_LENGTH + 1] = "";
    struct search search = {subject->context, 0, type, references, error};
    if (!resource_name_parse(bytes_of_string(subject->name), &search.id))
        return references_read(subject->context, FIND_BESIDE, subject->name, references, error);
    const char *extension = strrchr(subject->name, '.') + 1;
    for (size_t i = 0; i < TYPE_LENGTH && extension[i] != '\0'; i++)
        type[i] = (char)toupper((unsigned char)extension[i]);
    return read_references(&search, FIND_BESIDE, subject->name);
}

bool resource_list_references_of_file(const struct subject *subject, struct reference_sink *sink,
                                      struct error *error)
{
    uint64_t id;
    if (!resource_name_is_valid(subject->name) ||
        !resource_name_parse(bytes_of_string(subject->name), &id) ||
        !references_visit_self(subject->context, sink, id))
        return true;
    SCOPED(references_free) struct references references = {0};
    if (!resource_read_references(subject, &references, error))
        return false;
    for (size_t i = 0; i < references.count; i++)
        references_visit_target(subject->context, sink, references.ids[i]);
    if (!text_ends_with_nocase(subject->name, ".prel"))
        return true;
    SCOPED_STREAM struct stream *list =
        context_open(subject->context, FIND_BESIDE, subject->name, error);
    return list && references_visit_preloaded(subject->context, sink, list, error);
}
