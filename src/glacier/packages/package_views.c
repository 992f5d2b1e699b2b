#include "glacier/packages/package_views.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "glacier/meta/meta.h"
#include "glacier/meta/references.h"
#include "glacier/names/hash_list.h"
#include "glacier/names/resource_id.h"
#include "glacier/packages/partition.h"
#include "glacier/packages/payload.h"
#include "glacier/packages/resource_types.h"
#include "glacier/packages/rpkg.h"
#include "glacier/settings/definition.h"
#include "stream/compose.h"
#include "stream/stream_cursor.h"

static int compare_ids(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

static void put_package(const struct package *package, struct json *json)
{
    json_put_number(json, "version", package->version);
    json_put_bool(json, "patch", package->is_patch);
    json_put_number(json, "resource_count", package->resource_count);
    json_put_array(json, "deletions");
    for (size_t i = 0; i < package->deletion_count; i++)
        resource_id_write_json(json, package->deletions[i]);
    json_end_array(json);
}

/* Describes a partition as one base package. Deletions that were later undone are left out. */
static bool summarise(const struct inventory *inventory, struct package *sum)
{
    *sum = (struct package){.resource_count = (uint32_t)inventory->resource_count};
    size_t capacity = 0;
    for (size_t number = 0; number < inventory->package_count; number++) {
        const struct package *package = &inventory->packages[number];
        sum->version = MAX(sum->version, package->version);
        if (!ARRAY_RESERVE(sum->deletions, capacity, sum->deletion_count + package->deletion_count))
            return false;
        for (size_t i = 0; i < package->deletion_count; i++)
            sum->deletions[sum->deletion_count++] = package->deletions[i];
    }
    size_t count = sum->deletion_count;
    if (count > 0)
        qsort(sum->deletions, count, sizeof *sum->deletions, compare_ids);
    sum->deletion_count = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t id = sum->deletions[i];
        if ((i + 1 == count || sum->deletions[i + 1] != id) && !inventory_find(inventory, id))
            sum->deletions[sum->deletion_count++] = id;
    }
    return true;
}

static void put_ignored(const struct inventory *inventory, struct json *json)
{
    json_put_number(json, "patchlevel", (int64_t)MIN(inventory->patch_level, UINT32_MAX));
    json_put_array(json, "ignored");
    for (size_t i = 0; i < inventory->ignored.count; i++) {
        const char *name = (const char *)inventory->ignored.strings[i].data;
        char reason[ERROR_PART_SIZE];
        snprintf(reason, sizeof reason,
                 "the game does not load it: " DEFINITION_NAME " has patchlevel=%" PRIu64
                 " for this partition; raise that to %" PRIu64,
                 inventory->patch_level, partition_patch_number(name));
        json_begin_object(json);
        json_put_string(json, "name", name);
        json_put_string(json, "reason", reason);
        json_end_object(json);
    }
    json_end_array(json);
}

static bool put_partition(const struct inventory *inventory, struct json *json)
{
    struct package sum;
    bool is_summed = summarise(inventory, &sum);
    put_package(&sum, json);
    free(sum.deletions);
    json_put_array(json, "packages");
    for (size_t i = 0; i < inventory->package_count; i++) {
        json_begin_object(json);
        json_put_string(json, "name", inventory->packages[i].name);
        put_package(&inventory->packages[i], json);
        json_end_object(json);
    }
    json_end_array(json);
    if (inventory->patch_level != NO_PATCH_LEVEL)
        put_ignored(inventory, json);
    return is_summed;
}

static bool write_info(const struct subject *subject, struct json *json, struct error *error)
{
    const struct inventory *inventory = subject->state;
    json_begin_object(json);
    if (!inventory->is_merged)
        put_package(inventory->packages, json);
    else if (!put_partition(inventory, json))
        return error_no_memory(error);
    json_end_object(json);
    return true;
}

static void put_words(struct json *json, const char *key, const char *words)
{
    json_put_line_array(json, key);
    while (*words != '\0') {
        size_t length = strcspn(words, " ");
        json_text(json, bytes_of(words, length));
        words += length + (words[length] == ' ');
    }
    json_end_array(json);
}

static void write_listed_resource(struct context *context, uint64_t id, struct json *json)
{
    struct resource_title title = hash_list_find(context, id);
    json_begin_line_object(json);
    json_key(json, "id");
    resource_id_write_json(json, id);
    if (title.text.size > 0)
        json_put_text(json, title.is_path ? "path" : "hint", title.text);
    json_end_object(json);
}

static bool write_group(const struct subject *subject, struct json *json, struct error *error)
{
    const struct inventory *inventory = subject->state;
    const struct type_group *group = &inventory->groups[subject->item];
    SCOPED_FREE uint64_t *ids = memory_zeroed(group->count, sizeof *ids);
    if (!ids)
        return error_no_memory(error);
    for (size_t i = 0; i < group->count; i++)
        ids[i] = inventory->resources[inventory->grouped[group->first + i]].id;
    qsort(ids, group->count, sizeof *ids, compare_ids);

    char letters[TYPE_LENGTH];
    struct bytes name = resource_type_text(group->type, letters);
    const struct resource_type *type = resource_type_find(name);
    json_begin_object(json);
    json_put_text(json, "type", name);
    json_put_string(json, "category", type->category);
    json_put_string(json, "description", type->description);
    put_words(json, "source", type->sources);
    put_words(json, "intermediate", type->intermediates);
    put_words(json, "extensions", type->extensions);
    json_put_number(json, "count", group->count);
    json_put_array(json, "resources");
    for (size_t i = 0; i < group->count && json_ok(json); i++)
        write_listed_resource(subject->context, ids[i], json);
    json_end_array(json);
    json_end_object(json);
    return true;
}

static void copy_bytes(struct cursor *in, uint64_t size, struct buffer *out)
{
    struct bytes bytes = cursor_bytes(in, size);
    buffer_append(out, bytes.data, bytes.size);
}

static void copy_references(struct cursor *in, struct buffer *out)
{
    uint8_t word[REFERENCE_COUNT_SIZE];
    cursor_copy(in, word, sizeof word);
    buffer_append(out, word, sizeof word);
    uint32_t bits = load_u32(word, ORDER_LITTLE);
    size_t count = cursor_count(in, bits & REFERENCE_COUNT_MASK, REFERENCE_SIZE, "references");
    if (bits & REFERENCE_FLAGS_FIRST) {
        copy_bytes(in, count * REFERENCE_SIZE, out);
        return;
    }
    uint64_t ids = cursor_offset(in);
    cursor_skip(in, count * sizeof(uint64_t));
    copy_bytes(in, count, out);
    cursor_seek(in, ids);
    copy_bytes(in, count * sizeof(uint64_t), out);
}

/* A .meta is the resource's row and record, with the type byte-swapped and the flags first. */
bool resource_make_meta(const struct inventory *inventory, const struct resource *resource,
                        struct buffer *out, struct error *error)
{
    const struct package *package = &inventory->packages[resource->package];
    uint64_t record = package->records_offset + resource->record;
    uint8_t header[META_HEADER_SIZE];
    if (!stream_read(package->content, record, header + META_TYPE_OFFSET, RECORD_SIZE, error))
        return false;
    store_u64(header, resource->id, ORDER_LITTLE);
    store_u64(header + sizeof(uint64_t), resource->offset, ORDER_LITTLE);
    store_u32(header + 2 * sizeof(uint64_t), resource->size_word, ORDER_LITTLE);
    store_u32(header + META_TYPE_OFFSET, resource->type, ORDER_BIG);
    buffer_append(out, header, sizeof header);

    uint32_t references_size = load_u32(header + META_TYPE_OFFSET + TYPE_LENGTH, ORDER_LITTLE);
    if (references_size > 0) {
        uint64_t start = record + RECORD_SIZE;
        SCOPED(stream_cursor_close) struct stream_cursor window;
        struct cursor *in = stream_cursor_open(&window, package->content, ORDER_LITTLE, error);
        cursor_reset(in, start, MIN(start + references_size, package->data_offset));
        copy_references(in, out);
    }
    return error->code == 0 && buffer_check(out, error);
}

static bool make_meta(const struct subject *subject, struct buffer *out, struct error *error)
{
    const struct inventory *inventory = subject->state;
    return resource_make_meta(inventory, &inventory->resources[subject->item], out, error);
}

static struct stream *open_meta(const struct subject *subject, struct error *error)
{
    SCOPED(buffer_free) struct buffer bytes = buffer_empty(MAX_VIEW_SIZE);
    return make_meta(subject, &bytes, error) ? stream_copy_of(buffer_bytes(&bytes), error) : NULL;
}

static bool write_meta(const struct subject *subject, struct json *json, struct error *error)
{
    const struct inventory *inventory = subject->state;
    const struct resource *resource = &inventory->resources[subject->item];
    SCOPED(buffer_free) struct buffer bytes = buffer_empty(MAX_VIEW_SIZE);
    struct meta meta;
    if (!make_meta(subject, &bytes, error) || !meta_parse(buffer_bytes(&bytes), &meta, error))
        return false;
    json_begin_object(json);
    meta_put_keys(&meta, subject->context, json);
    if (inventory->is_merged)
        json_put_string(json, "package", inventory->packages[resource->package].name);
    json_end_object(json);
    return true;
}

bool resource_list_references(const struct subject *subject, struct reference_sink *sink,
                              struct error *error)
{
    const struct inventory *inventory = subject->state;
    const struct resource *resource = &inventory->resources[subject->item];
    if (!references_visit_self(subject->context, sink, resource->id))
        return true;
    SCOPED(buffer_free) struct buffer bytes = buffer_empty(MAX_VIEW_SIZE);
    struct meta meta;
    if (!make_meta(subject, &bytes, error) || !meta_parse(buffer_bytes(&bytes), &meta, error))
        return false;
    for (size_t i = 0; i < meta.reference_count; i++)
        references_visit_target(subject->context, sink, meta_reference(&meta, i));
    if (!resource_has_type(resource, "PREL"))
        return true;
    SCOPED_STREAM struct stream *list = payload_open(
        context_cache(subject->context), &inventory->packages[resource->package], resource, error);
    return list && references_visit_preloaded(subject->context, sink, list, error);
}

const struct view package_info_views[] = {{".json", LIST_JSON, .json = write_info}, {0}};

const struct view type_group_views[] = {{".json", LIST_JSON, .json = write_group}, {0}};

const struct view resource_meta_views[] = {
    {".meta.json", LIST_JSON, .json = write_meta},
    {".meta", LIST_META, .open = open_meta},
    {0},
};
