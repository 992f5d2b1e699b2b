#include "nintendo/documents/byml.h"

#include <inttypes.h>

enum {
    HEADER_SIZE = 16,
    VERSION_OFFSET = 2,
    KEYS_OFFSET = 4,
    STRINGS_OFFSET = 8,
    ROOT_OFFSET = 12,
    LAST_VERSION = 10,
    NODE_HEADER_SIZE = 4,
    SLOT_SIZE = 4,
    KEY_INDEX_SIZE = 3,
    HASH_WIDTH_MASK = 0x0F,
};

static enum byte_order order_of(struct bytes head)
{
    return bytes_start_with(head, "BY") ? ORDER_BIG : ORDER_LITTLE;
}

static bool has_header(struct bytes head)
{
    if (head.size < HEADER_SIZE || !(bytes_start_with(head, "YB") || bytes_start_with(head, "BY")))
        return false;
    uint16_t version = load_u16(head.data + VERSION_OFFSET, order_of(head));
    return version >= 1 && version <= LAST_VERSION;
}

bool byml_probe(struct bytes head, uint64_t size)
{
    bool passes = has_header(head);
    for (size_t at = KEYS_OFFSET; passes && at <= ROOT_OFFSET; at += 4)
        passes = load_u32(head.data + at, order_of(head)) < size;
    return passes;
}

/* Reads a fourth byte too. */
static uint32_t load_u24(const uint8_t *at, enum byte_order order)
{
    return order == ORDER_BIG ? load_u32(at, order) >> 8 : load_u32(at, order) & 0xFFFFFF;
}

/* The type at `offset`, or 0 after a failure. */
static uint8_t read_node_header(const struct document *document, uint64_t offset, uint32_t *count)
{
    const uint8_t *at = document_span(document, offset, NODE_HEADER_SIZE);
    uint32_t word = at ? load_u32(at, document->order) : 0;
    *count = document->order == ORDER_BIG ? word & 0xFFFFFF : word >> 8;
    return at ? at[0] : 0;
}

static struct byml_table read_table(const struct document *document, uint64_t pointer,
                                    enum byml_type expected)
{
    struct byml_table table = {.base = document_u32(document, pointer)};
    if (table.base == 0)
        return table;
    uint8_t type = read_node_header(document, table.base, &table.count);
    if (type != expected && type != BYML_RELOCATED_TABLE)
        format_error(document->error, table.base, "a table has the type 0x%02x", type);
    table.offsets =
        document_span(document, table.base + NODE_HEADER_SIZE, ((uint64_t)table.count + 1) * 4);
    if (table.offsets && type == BYML_RELOCATED_TABLE) {
        struct cursor in =
            document_at(document, table.base + load_u32(table.offsets, document->order));
        table.base += cursor_u64(&in);
    }
    return table;
}

/* Mario Kart 8 has the offset of a table of blobs, or 0, where the root's would be. */
static bool has_blob_table_offset(const struct document *document)
{
    struct bytes file = document->file;
    if (load_u16(file.data + VERSION_OFFSET, document->order) != 1 || file.size < HEADER_SIZE + 4)
        return false;
    uint32_t offset = document_u32(document, ROOT_OFFSET);
    if (offset != 0)
        return offset < file.size && file.data[offset] == BYML_BLOB_TABLE;
    return document_u32(document, KEYS_OFFSET) != HEADER_SIZE &&
           document_u32(document, STRINGS_OFFSET) != HEADER_SIZE;
}

static struct byml_value read_root(const struct document *document, uint32_t offset)
{
    if (offset == 0)
        return (struct byml_value){.type = BYML_NULL};
    uint32_t count;
    uint8_t type = read_node_header(document, offset, &count);
    if (byml_is_container(type))
        return (struct byml_value){type, offset};
    return (struct byml_value){type, document_u32(document, (uint64_t)offset + NODE_HEADER_SIZE)};
}

bool byml_open(struct byml *byml, struct document *document)
{
    *byml = (struct byml){.document = document};
    if (!has_header(document->file))
        return format_error(document->error, 0, "this is not BYML of versions 1 to %d",
                            LAST_VERSION);
    document->order = order_of(document->file);
    byml->keys = read_table(document, KEYS_OFFSET, BYML_STRING_TABLE);
    byml->strings = read_table(document, STRINGS_OFFSET, BYML_STRING_TABLE);
    uint64_t root_pointer = ROOT_OFFSET;
    if (has_blob_table_offset(document)) {
        byml->blobs = read_table(document, ROOT_OFFSET, BYML_BLOB_TABLE);
        root_pointer += 4;
    }
    byml->root = read_root(document, document_u32(document, root_pointer));
    return document->error->code == 0;
}

static bool is_hash_map(uint8_t type)
{
    return type >= BYML_FIRST_HASH_MAP && type <= BYML_LAST_HASH_MAP;
}

bool byml_is_dictionary(uint8_t type)
{
    return type == BYML_DICTIONARY || type == BYML_ORDERED_DICTIONARY;
}

bool byml_is_container(uint8_t type)
{
    return type == BYML_ARRAY || type == BYML_UNIFORM_ARRAY || byml_is_dictionary(type) ||
           is_hash_map(type);
}

static bool expect(const struct byml *byml, bool is_expected, struct byml_value value,
                   const char *wanted)
{
    return is_expected || format_error(byml->document->error, NO_OFFSET,
                                       "a value of type 0x%02x is not %s", value.type, wanted);
}

struct byml_node byml_node(const struct byml *byml, struct byml_value value)
{
    struct byml_node node = {.stride = SLOT_SIZE, .type_stride = 1};
    if (!expect(byml, byml_is_container(value.type), value, "a container"))
        return node;
    uint8_t type = read_node_header(byml->document, value.slot, &node.count);
    size_t count = node.count, types = 0, slots, size;
    if (byml_is_dictionary(type)) {
        node.shape = SHAPE_DICTIONARY;
        types = node.key_size = KEY_INDEX_SIZE;
        slots = types + 1;
        node.stride = node.type_stride = slots + SLOT_SIZE;
        size = count * node.stride;
    } else if (is_hash_map(type)) {
        node.shape = SHAPE_HASH_MAP;
        slots = node.key_size = 4 * ((size_t)(type & HASH_WIDTH_MASK) + 1);
        node.stride = slots + SLOT_SIZE;
        types = count * node.stride;
        size = types + count;
    } else if (type == BYML_ARRAY || type == BYML_UNIFORM_ARRAY) {
        node.type_stride = type == BYML_ARRAY;
        slots = type == BYML_ARRAY ? (count + 3) / 4 * 4 : 4;
        size = slots + count * SLOT_SIZE;
    } else {
        format_error(byml->document->error, value.slot, "a container has the type 0x%02x", type);
        return (struct byml_node){0};
    }
    node.keys = document_span(byml->document, (uint64_t)value.slot + NODE_HEADER_SIZE, size);
    if (!node.keys || count == 0)
        return (struct byml_node){.shape = node.shape};
    node.types = node.keys + types;
    node.slots = node.keys + slots;
    return node;
}

uint64_t byml_key(const struct byml *byml, const struct byml_node *node, size_t index)
{
    const uint8_t *at = node->keys + index * node->stride;
    enum byte_order order = byml->document->order;
    if (node->shape == SHAPE_DICTIONARY)
        return load_u24(at, order);
    return node->key_size == 4 ? load_u32(at, order) : load_u64(at, order);
}

struct byml_value byml_find(const struct byml *byml, const char *key)
{
    struct document *document = byml->document;
    struct byml_node root = {0};
    if (byml_is_dictionary(byml->root.type))
        root = byml_node(byml, byml->root);
    for (size_t i = 0; root.shape == SHAPE_DICTIONARY && i < root.count && document_ok(document);
         i++) {
        struct bytes found = byml_table_string(byml, &byml->keys, byml_key(byml, &root, i));
        if (bytes_equal(found, bytes_of_string(key)))
            return byml_item(byml, &root, i);
        document->work += found.size;
    }
    return (struct byml_value){.type = BYML_NULL};
}

static bool has_entry(const struct byml *byml, const struct byml_table *table, uint64_t index)
{
    return index < table->count ||
           format_error(byml->document->error, table->base,
                        "a table of %" PRIu32 " entries has none numbered %" PRIu64, table->count,
                        index);
}

static uint64_t entry_offset(const struct byml *byml, const struct byml_table *table,
                             uint64_t index)
{
    return table->base + load_u32(table->offsets + 4 * index, byml->document->order);
}

struct bytes byml_table_string(const struct byml *byml, const struct byml_table *table,
                               uint64_t index)
{
    return has_entry(byml, table, index)
               ? document_string(byml->document, entry_offset(byml, table, index))
               : bytes_of("", 0);
}

struct bytes byml_string(const struct byml *byml, struct byml_value value)
{
    return expect(byml, value.type == BYML_STRING, value, "a string")
               ? byml_table_string(byml, &byml->strings, value.slot)
               : bytes_of("", 0);
}

struct bytes byml_blob(const struct byml *byml, struct byml_value value)
{
    const struct byml_table *table = &byml->blobs;
    if (!expect(byml, value.type == BYML_BLOB || value.type == BYML_ALIGNED_BLOB, value,
                "a blob") ||
        (table->offsets && !has_entry(byml, table, value.slot)))
        return bytes_of("", 0);
    if (table->offsets) {
        uint64_t start = entry_offset(byml, table, value.slot);
        struct cursor in = document_at(byml->document, start);
        return cursor_bytes(&in, entry_offset(byml, table, (uint64_t)value.slot + 1) - start);
    }
    struct cursor in = document_at(byml->document, value.slot);
    uint32_t size = cursor_u32(&in);
    if (value.type == BYML_ALIGNED_BLOB)
        cursor_skip(&in, 4);
    return cursor_bytes(&in, size);
}
