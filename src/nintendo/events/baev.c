/*
 * BAEV, the events of animations. A pointer is a u64 offset, and an array is a pointer, a u32 count
 * and the u32 size of an element.
 *
 *     "BFFH", at 0C u32 alignment, at 20 pointer to the root
 *     root       at 08 u8 micro, u8 minor and u16 major version, at 18 arrays of entries and groups
 *     entry      u32 hash, 4 bytes, array of u32 group indices
 *     group      array of events, u32 hash, u32 frames
 *     event      pointer to its name, arrays of triggers and holds
 *     trigger    array of pointers to parameters, f32 start, f32 end, which only a hold uses
 *     parameter  u32 type, at 08 the value
 *
 * An entry's hash is of the name of an animation, or of the GUID of a node, in another file.
 */
#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/formats.h"
#include "format/hashed_names.h"
#include "format/related_document.h"
#include "nintendo/graphs/asb.h"
#include "nintendo/header.h"
#include "nintendo/models/bfres.h"
#include "nintendo/switch_header.h"
#include "text/text.h"

enum parameter_type {
    TYPE_INT = 0,
    TYPE_FLOAT = 1,
    TYPE_VECTOR = 3,
    TYPE_STRING = 5,
};

enum {
    ROOT = 0x20,
    ROOT_VERSION = 0x08,
    ROOT_ENTRIES = 0x18,
    ROOT_GROUPS = 0x28,
    ARRAY_SIZE = 16,
    ENTRY_SIZE = 24,
    GROUP_SIZE = 24,
    EVENT_SIZE = 40,
    TRIGGER_SIZE = 24,
};

struct array {
    uint64_t offset, stride;
    size_t count;
};

static struct array read_array(struct document *document, uint64_t at, size_t element_size)
{
    struct array array = {document_u64(document, at), document_u32(document, at + 12)};
    uint32_t count = document_u32(document, at + 8);
    if (count > 0 && array.stride < element_size)
        format_error(document->error, at + 12, "the elements of an array are too small");
    else
        array.count = document_count(document, array.offset, count, array.stride, "elements");
    return array;
}

static uint64_t element(struct array array, size_t index)
{
    return array.offset + index * array.stride;
}

static void write_parameter(const struct document *document, uint64_t offset)
{
    uint32_t type = document_u32(document, offset);
    struct cursor in = document_at(document, offset + 8);
    if (type == TYPE_INT)
        json_number(document->json, cursor_signed(&in, 4));
    else if (type == TYPE_FLOAT)
        json_float(document->json, cursor_f32(&in));
    else if (type == TYPE_VECTOR)
        document_write_vector(document->json, &in, 3);
    else if (type == TYPE_STRING)
        json_text(document->json, document_string(document, cursor_u64(&in)));
    else
        format_error(document->error, offset, "a parameter has the unknown type %u", type);
}

static void put_triggers(struct document *document, uint64_t at, bool are_holds)
{
    struct json *json = document->json;
    struct array triggers = read_array(document, at, TRIGGER_SIZE);
    if (triggers.count == 0)
        return;
    json_put_array(json, are_holds ? "holds" : "triggers");
    for (size_t i = 0; i < triggers.count && document_ok(document); i++) {
        uint64_t trigger = element(triggers, i);
        json_begin_line_object(json);
        json_put_float(json, "start", document_f32(document, trigger + ARRAY_SIZE));
        if (are_holds)
            json_put_float(json, "end", document_f32(document, trigger + ARRAY_SIZE + 4));
        struct array parameters = read_array(document, trigger, 8);
        json_put_array(json, "params");
        for (size_t j = 0; j < parameters.count && document_ok(document); j++)
            write_parameter(document, document_u64(document, element(parameters, j)));
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void write_group(struct document *document, uint64_t group)
{
    static const struct record_field fields[] = {
        {"group", ARRAY_SIZE, &record_hash32}, {"frames", ARRAY_SIZE + 4, &record_u32}, {0}};
    struct json *json = document->json;
    struct json_mark mark = json_mark(json);
    struct array events = read_array(document, group, EVENT_SIZE);
    json_begin_object(json);
    record_put(document, fields, group);
    json_put_array(json, "events");
    for (size_t i = 0; i < events.count && document_ok(document); i++) {
        uint64_t event = element(events, i);
        json_begin_object(json);
        json_put_text(json, "name", document_string(document, document_u64(document, event)));
        put_triggers(document, event + 8, false);
        put_triggers(document, event + 8 + ARRAY_SIZE, true);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    document_recover_value(document, &mark);
}

static void write_entry(struct document *document, uint64_t entry, struct array groups,
                        bool *is_used)
{
    struct array indices = read_array(document, entry + 8, 4);
    json_begin_array(document->json);
    for (size_t i = 0; i < indices.count && document_ok(document); i++) {
        uint32_t index = document_u32(document, element(indices, i));
        if (index < groups.count) {
            is_used[index] = true;
            write_group(document, element(groups, index));
        } else {
            json_number(document->json, index);
        }
    }
    json_end_array(document->json);
}

static void put_unused_groups(struct document *document, struct array groups, const bool *is_used)
{
    if (!is_used || !memchr(is_used, false, groups.count))
        return;
    json_put_array(document->json, "unused_groups");
    for (size_t i = 0; i < groups.count && document_ok(document); i++) {
        if (!is_used[i])
            write_group(document, element(groups, i));
    }
    json_end_array(document->json);
}

static uint32_t fnv1a(struct bytes text)
{
    uint32_t hash = 0x811C9DC5;
    for (size_t i = 0; i < text.size; i++)
        hash = (hash ^ text.data[i]) * 0x01000193;
    return hash;
}

/* X.anim.baev goes with Model/X.anim.bfres, and X.root.baev with AS/X.root.asb. */
static void find_names(const struct subject *subject, struct hashed_names *names)
{
    bool is_of_nodes = text_ends_with_nocase(subject->name, ".root.baev");
    if (!is_of_nodes && !text_ends_with_nocase(subject->name, ".anim.baev"))
        return;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%.*s%s", is_of_nodes ? "AS" : "Model",
             (int)(strlen(subject->name) - strlen("baev")), subject->name,
             is_of_nodes ? "asb" : "bfres");
    SCOPED(related_document_close) struct related_document other;
    if (related_document_open(&other, subject, path))
        (is_of_nodes ? asb_offer_node_names : bfres_offer_animation_names)(&other.document, names);
}

static void put_entries(struct document *document)
{
    uint64_t root = document_u64(document, ROOT);
    struct array entries = read_array(document, root + ROOT_ENTRIES, ENTRY_SIZE);
    struct array groups = read_array(document, root + ROOT_GROUPS, GROUP_SIZE);
    SCOPED(hashed_names_free) struct hashed_names names = {fnv1a};
    for (size_t i = 0; i < entries.count; i++)
        hashed_names_add(&names, document_u32(document, element(entries, i)));
    if (entries.count > 0)
        find_names(document->subject, &names);

    SCOPED(key_set_free) struct key_set keys = {0};
    SCOPED_FREE bool *is_used =
        memory_zeroed_or_error(groups.count, sizeof *is_used, document->error);
    switch_put_version(document->json, document_u32(document, root + ROOT_VERSION));
    json_put_object(document->json, "entries");
    for (size_t i = 0; i < entries.count && document_ok(document); i++) {
        char storage[HASH_TEXT_SIZE];
        uint32_t hash = document_u32(document, element(entries, i));
        key_set_write(&keys, document->json, hashed_names_text(&names, hash, storage));
        write_entry(document, element(entries, i), groups, is_used);
    }
    json_end_object(document->json);
    put_unused_groups(document, groups, is_used);
}

static const struct header header = {
    .format = "BAEV",
    .fields = RECORD_FIELDS({"alignment", 12, &record_u32}),
    .put_body = put_entries,
};

static void write_events(struct document *document)
{
    header_write(document, &header);
}

const struct reader baev_reader = {
    .name = "BAEV",
    .extensions = EXTENSIONS(".baev"),
    .magic = "BFFH",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_events}),
};
