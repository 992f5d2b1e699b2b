#include "glacier/entities/part.h"

#include <stdio.h>

#include "base/memory.h"
#include "glacier/entities/value_forms.h"
#include "glacier/names/hash_list.h"
#include "glacier/resource_json.h"
#include "text/text.h"

#define NO_INDEX UINT32_MAX
#define BY_ID (UINT32_MAX - 1)

enum {
    LINK_SCENE = 8,
    LINK_INDEX = 12,
    LINK_EXPOSED_NAME = 16,
};

struct bin1_array part_array(struct part *part, uint64_t at, size_t item_size)
{
    struct bin1_array array;
    bin1_array(&part->writer.file, at, item_size, &array);
    return array;
}

struct bytes part_string(struct part *part, uint64_t at)
{
    struct bytes string = bytes_of("", 0);
    bin1_string(&part->writer.file, at, &string);
    return string;
}

struct bytes entity_id_text(uint64_t id, char digits[ENTITY_ID_DIGITS])
{
    uint8_t bytes[sizeof id];
    store_u64(bytes, id, ORDER_BIG);
    text_write_hex(digits, bytes, sizeof bytes);
    return bytes_of(digits, ENTITY_ID_DIGITS);
}

void part_write_id(const struct part *part, uint32_t index)
{
    key_set_write_reference(part->ids, part->document->json, (int32_t)index);
}

static void mark_used(struct part *part, uint32_t index)
{
    const struct references *references = part->document->parsed;
    if (index < references->count)
        part->is_used[index] = true;
}

void part_write_resource(struct part *part, uint32_t index)
{
    mark_used(part, index);
    resource_json_reference(part->document, index);
}

static uint8_t flag_of(const struct part *part, uint32_t index)
{
    const struct references *references = part->document->parsed;
    return index < references->count ? references->flags[index] : USUAL_FLAG;
}

void part_put_flag(const struct part *part, const char *key, uint32_t index)
{
    char digits[sizeof "1F"];
    if (flag_of(part, index) == USUAL_FLAG)
        return;
    snprintf(digits, sizeof digits, "%02X", flag_of(part, index));
    json_put_string(part->document->json, key, digits);
}

/* With its flag, unless that is usual. */
static void write_flagged_resource(struct part *part, uint32_t index)
{
    struct json *json = part->document->json;
    if (flag_of(part, index) == USUAL_FLAG) {
        part_write_resource(part, index);
        return;
    }
    json_begin_line_object(json);
    json_key(json, "resource");
    part_write_resource(part, index);
    part_put_flag(part, "flag", index);
    json_end_object(json);
}

uint32_t part_parent_index(const struct part *part, size_t number)
{
    return part_u32(part, part_entity(part, number) + LINK_INDEX);
}

bool part_find_linked(struct part *part, uint64_t link, uint32_t *index)
{
    char digits[ENTITY_ID_DIGITS];
    *index = part_u32(part, link + LINK_INDEX);
    if (*index == BY_ID)
        *index = string_set_find(&part->ids->keys,
                                 entity_id_text(bin1_u64(&part->writer.file, link), digits));
    return part_u32(part, link + LINK_SCENE) == NO_INDEX && *index < part->entities.count &&
           part_string(part, link + LINK_EXPOSED_NAME).size == 0;
}

static void write_linked_id(const struct part *part, uint64_t link)
{
    char digits[ENTITY_ID_DIGITS];
    uint32_t index = part_u32(part, link + LINK_INDEX);
    if (index == NO_INDEX)
        json_null(part->document->json);
    else if (index == BY_ID)
        json_text(part->document->json, entity_id_text(bin1_u64(&part->writer.file, link), digits));
    else
        part_write_id(part, index);
}

static uint32_t reference_of_scene(const struct part *part, size_t scene)
{
    return part_u32(part, part->scenes.start + scene * sizeof(uint32_t));
}

void part_write_link(struct part *part, uint64_t link)
{
    struct json *json = part->document->json;
    uint32_t scene = part_u32(part, link + LINK_SCENE);
    struct bytes exposed_name = part_string(part, link + LINK_EXPOSED_NAME);
    if (scene == NO_INDEX && exposed_name.size == 0) {
        write_linked_id(part, link);
        return;
    }
    json_begin_line_object(json);
    json_key(json, "ref");
    write_linked_id(part, link);
    json_key(json, "externalScene");
    if (scene < part->scenes.count)
        part_write_resource(part, reference_of_scene(part, scene));
    else if (scene == NO_INDEX)
        json_null(json);
    else
        json_number(json, (int32_t)scene);
    if (exposed_name.size > 0)
        json_put_text(json, "exposedEntity", exposed_name);
    json_end_object(json);
}

/* With a high half of 0, or all ones, its low half is an index. Otherwise it is the id itself. */
static void write_runtime_id(struct part *part, uint64_t at)
{
    uint64_t id = bin1_resource_id(&part->writer.file, at);
    if (id <= UINT32_MAX || id == UINT64_MAX)
        write_flagged_resource(part, (uint32_t)id);
    else
        hash_list_write_name(part->document->json, part->document->subject->context, id);
}

/* Indices are replaced at any depth, but QuickEntity has its own forms only for the outermost. */
static bool convert(struct bin1_writer *writer, const struct record_type *type, uint64_t at)
{
    struct part *part = (struct part *)writer;
    if (type == &bin1_entity_link_type) {
        part_write_link(part, at);
        return true;
    }
    if (type == &bin1_runtime_id_type) {
        write_runtime_id(part, at);
        return true;
    }
    if (writer->nesting > 0 || part->keeps_plain_form)
        return false;
    struct cursor in = writer->records.in;
    cursor_seek(&in, at);
    return value_form_write(part->document->json, type, &in);
}

void part_put_variant(struct part *part, uint64_t at)
{
    static const struct variant_keys keys = {"type", "value"};
    bin1_put_variant(&part->writer, &keys, at);
}

void part_put_root_entity(const struct part *part)
{
    json_key(part->document->json, "rootEntity");
    part_write_id(part, part_root_index(part));
}

void part_put_scenes_and_kind(struct part *part)
{
    static const char *const kinds[] = {"template", "scene", "brick"};
    struct json *json = part->document->json;
    json_put_array(json, "externalScenes");
    for (size_t i = 0; i < part->scenes.count; i++)
        part_write_resource(part, reference_of_scene(part, i));
    json_end_array(json);
    json_put_enum(json, "subType", kinds, COUNT_OF(kinds), part_u32(part, 0));
}

void part_put_unused_references(struct part *part, const char *key)
{
    const struct references *references = part->document->parsed;
    for (size_t i = 0; i < part->scenes.count; i++)
        mark_used(part, reference_of_scene(part, i));
    json_put_array(part->document->json, key);
    for (uint32_t i = 0; i < references->count; i++) {
        if (!part->is_used[i])
            write_flagged_resource(part, i);
    }
    json_end_array(part->document->json);
}

static bool try_layout(struct part *part, const struct part_layout *layout)
{
    struct bin1 *file = &part->writer.file;
    if (!bin1_visit(file, 0, layout->root_size) ||
        !bin1_array(file, part->format->entities, layout->entity_size, &part->entities))
        return false;
    for (size_t i = 0; i < part->entities.count; i++) {
        for (unsigned at = layout->first_pointer; at < layout->entity_size;
             at += BIN1_POINTER_SIZE) {
            uint64_t target;
            if (!bin1_pointer(file, part_entity(part, i) + at, &target))
                return false;
        }
    }
    part->layout = *layout;
    return true;
}

bool part_open(struct part *part, struct document *document, const struct part_format *format)
{
    *part = (struct part){.document = document, .format = format};
    if (!bin1_writer_open(&part->writer, document))
        return false;
    if (!try_layout(part, &format->layouts[0])) {
        struct error first_fault = *document->error;
        error_clear(document->error);
        if (!try_layout(part, &format->layouts[1])) {
            *document->error = first_fault;
            return error_prefix(document->error, "no known layout fits: ");
        }
    }
    const struct references *references = document->parsed;
    part->writer.evidence.games = part->layout.games;
    part->writer.convert = convert;
    part->scenes = part_array(part, format->scenes, sizeof(uint32_t));
    part->is_used = memory_zeroed_or_error(references->count, sizeof(bool), document->error);
    return document->error->code == 0;
}

void part_close(struct part *part)
{
    free(part->is_used);
    bin1_writer_close(&part->writer);
}
