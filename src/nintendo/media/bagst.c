/*
 * BAGST, the tree of sound groups. A string is an offset from 8 bytes into STRG.
 *
 *     "AGST", byte-order mark, u16 version, u32 size, u32 offsets of TREE, "GRP " and STRG. Tears
 *     of the Kingdom has MAND, PASE and GCCD before the last, each a tag, a u32 size and a BYML
 *
 *     TREE   08 name of the default group, the root node
 *     node   u32 size, u32 group, u32 count of children, those
 *     GRP    08 u32 count, the u32 offset of each group
 *     group  name, the fields below, at 9C u32 count of the groups that it ducks
 *     duck   name, three f32, u32
 */
#include "base/bounds.h"
#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/documents/byml.h"
#include "nintendo/header.h"

enum {
    TREE = 0x0C,
    GROUPS = 0x10,
    THIRD_BLOCK = 0x14,
    BLOCK_HEADER_SIZE = 8,
    NODE_SIZE = 12,
    DUCK_COUNT = 0x9C,
    DUCK_SIZE = 20,
};

static const char *const byml_tags[] = {"MAND", "PASE", "GCCD"};

static const struct record_type limiter = {
    RECORD_LINE_TUPLE, .fields = RECORD_FIELDS({NULL, 0, &record_u32}, {NULL, 4, &record_i32})};

static const struct record_field group_fields[] = {
    {"volume", 0x10, &record_f32},
    {"pitch", 0x14, &record_f32},
    {"lfe", 0x18, &record_f32},
    {"lpf", 0x1C, &record_f32},
    {"bus_volumes", 0x48, &record_vector4},
    {"limiter", 0x58, &limiter},
    {"ducking_floor", 0x94, &record_f32},
    {0},
};

static const struct record_field duck_fields[] = {{NULL, 4, &record_f32},
                                                  {NULL, 8, &record_f32},
                                                  {NULL, 12, &record_f32},
                                                  {NULL, 16, &record_u32},
                                                  {0}};

struct groups {
    struct document *document;
    uint64_t strings, offsets;
    struct key_set keys;
    uint32_t *parents; /* each plus 1 */
};

static uint64_t find_block(const struct document *document, uint64_t at, const char *tag)
{
    uint64_t offset = document_u32(document, at);
    document_expect(document, offset, tag, "a block");
    return offset + BLOCK_HEADER_SIZE;
}

static struct bytes string_at(const struct groups *groups, uint64_t at)
{
    return document_string(groups->document, groups->strings + document_u32(groups->document, at));
}

/* Returns the end of the node and its children. */
static uint64_t read_node(const struct groups *groups, uint64_t node, uint32_t parent,
                          unsigned depth)
{
    struct document *document = groups->document;
    uint32_t group = document_u32(document, node + 4);
    uint32_t count = document_u32(document, node + 8);
    if (depth == MAX_VALUE_DEPTH)
        format_error(document->error, node, "groups nest deeper than %d", MAX_VALUE_DEPTH);
    if (group < groups->keys.keys.count)
        groups->parents[group] = parent;
    node += NODE_SIZE;
    for (uint32_t i = 0; i < count && document_ok(document); i++)
        node = read_node(groups, node, group + 1, depth + 1);
    return node;
}

static void write_group(const struct groups *groups, size_t index)
{
    struct document *document = groups->document;
    struct json *json = document->json;
    uint64_t group = document_u32(document, groups->offsets + 4 * index);
    json_begin_object(json);
    json_key(json, "parent");
    if (groups->parents[index] == 0)
        json_null(json);
    else
        key_set_write_reference(&groups->keys, json, groups->parents[index] - 1);
    record_put(document, group_fields, group);
    uint64_t ducks = group + DUCK_COUNT + 4;
    size_t count = document_count(document, ducks, document_u32(document, group + DUCK_COUNT),
                                  DUCK_SIZE, "ducked groups");
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(json, "ducks");
    for (size_t i = 0; i < count && document_ok(document); i++) {
        key_set_write(&keys, json, string_at(groups, ducks + i * DUCK_SIZE));
        json_begin_line_array(json);
        record_put(document, duck_fields, ducks + i * DUCK_SIZE);
        json_end_array(json);
    }
    json_end_object(json);
    json_end_object(json);
}

static void put_groups(struct document *document, uint64_t strings)
{
    uint64_t tree = find_block(document, TREE, "TREE");
    uint64_t table = find_block(document, GROUPS, "GRP ");
    size_t count = document_count(document, table + 4, document_u32(document, table), 4, "groups");
    SCOPED_FREE uint32_t *parents = memory_zeroed_or_error(count, sizeof *parents, document->error);
    struct groups groups = {document, strings, table + 4, .parents = parents};
    for (size_t i = 0; i < count && document_ok(document); i++)
        document_claim_key(document, &groups.keys,
                           string_at(&groups, document_u32(document, groups.offsets + 4 * i)));
    read_node(&groups, tree + 4, 0, 0);
    json_put_text(document->json, "default_group", string_at(&groups, tree));
    json_put_object(document->json, "groups");
    for (size_t i = 0; i < groups.keys.keys.count && document_ok(document); i++) {
        json_key_text(document->json, key_set_at(&groups.keys, i));
        write_group(&groups, i);
    }
    json_end_object(document->json);
    key_set_free(&groups.keys);
}

static void put_byml_block(struct document *document, uint64_t at, const char *tag)
{
    if (document_u32(document, at) == 0 || !document_ok(document))
        return;
    json_key(document->json, tag);
    struct json_mark mark = json_mark(document->json);
    uint64_t body = find_block(document, at, tag);
    struct bytes byml = document_bytes(document, body, document_u32(document, body - 4));
    document_write_part(document, byml, byml_write_json);
    document_recover_value(document, &mark);
}

static void put_body(struct document *document)
{
    struct bytes third = document_bytes(document, document_u32(document, THIRD_BLOCK), 4);
    size_t byml_count = bytes_start_with(third, "STRG") ? 0 : COUNT_OF(byml_tags);
    put_groups(document, find_block(document, THIRD_BLOCK + 4 * byml_count, "STRG"));
    for (size_t i = 0; i < byml_count; i++)
        put_byml_block(document, THIRD_BLOCK + 4 * i, byml_tags[i]);
}

static const struct header header = {
    .format = "BAGST",
    .mark_offset = 4,
    .fields = RECORD_FIELDS({"version", 6, &record_u16}),
    .put_body = put_body,
};

static void write_groups(struct document *document)
{
    header_write(document, &header);
}

const struct reader bagst_reader = {
    .name = "BAGST",
    .extensions = EXTENSIONS(".bagst"),
    .magic = "AGST",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_groups}),
};
