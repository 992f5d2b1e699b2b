/*
 * The parameters of an XLink:
 *
 *     definitions  u32 size, u32 counts for users and assets, 4 bytes, u32 count for triggers,
 *                  4 bytes, the definitions, their strings; the asset sets follow, aligned to 8
 *     definition   u64 name, u32 type, 4 bytes, 8 bytes of default, in which a float is an f64
 *     set          a mask of definitions, u64 for an asset and u32 for a trigger; a reference each
 *     reference    u32 with its kind in the top byte
 *     curve        u16 first point, u16 count, u16 type, u16 is global, name of a property, 8 bytes
 *     groups       u32 count; each a name, s8 type of limit, s8 limit, u8, 5 bytes
 */
#include "format/record.h"
#include "nintendo/links/xlink.h"

enum parameter_type {
    TYPE_INT,
    TYPE_FLOAT,
    TYPE_BOOL,
    TYPE_ENUM,
    TYPE_STRING,
    TYPE_BITS,
};

enum reference_type {
    BY_DIRECT_VALUE,
    BY_STRING,
    BY_CURVE,
    BY_UNIFORM_RANGE,
    BY_GROUPS,
    BY_BITS,
    BY_LAST_WEIGHTED_RANGE = 17,
};

enum {
    DEFINITIONS_HEADER_SIZE = 24,
    DEFINITION_SIZE = 24,
    DEFINITION_TYPE = 8,
    DEFINITION_DEFAULT = 16,
    REFERENCE_VALUE_MASK = 0xFFFFFF,
    GROUP_SIZE = 16,
};

static const uint8_t record_sizes[XLINK_TABLE_COUNT] = {8, 8, 4, 8, 24, 8};

void xlink_read_parameters(struct xlink *xlink, uint64_t tables, uint64_t counts,
                           uint64_t definitions)
{
    static const uint8_t count_offsets[XLINK_SCOPE_COUNT] = {4, 8, 16};
    struct document *document = xlink->document;
    for (size_t i = 0; i < XLINK_TABLE_COUNT; i++) {
        size_t count = document_count(document, tables, document_u32(document, counts + 4 * i),
                                      record_sizes[i], "values");
        xlink->tables[i] = (struct xlink_array){tables, count};
        tables += count * record_sizes[i];
    }
    xlink->asset_sets = definitions + ((uint64_t)document_u32(document, definitions) + 7) / 8 * 8;

    size_t definition_counts[XLINK_SCOPE_COUNT];
    uint64_t at = definitions + DEFINITIONS_HEADER_SIZE;
    for (size_t scope = 0; scope < XLINK_SCOPE_COUNT; scope++) {
        xlink->definitions[scope] = at;
        definition_counts[scope] =
            document_count(document, at, document_u32(document, definitions + count_offsets[scope]),
                           DEFINITION_SIZE, "definitions");
        at += definition_counts[scope] * DEFINITION_SIZE;
    }
    xlink->definition_strings = at;
    for (size_t scope = 0; scope < XLINK_SCOPE_COUNT; scope++) {
        for (size_t i = 0; i < definition_counts[scope] && document_ok(document); i++) {
            uint64_t name = document_u64(document, xlink->definitions[scope] + i * DEFINITION_SIZE);
            document_claim_key(document, &xlink->parameter_keys[scope],
                               document_string(document, at + name));
        }
    }
}

static void write_integer(struct json *json, uint32_t type, uint32_t value)
{
    if (type == TYPE_BOOL)
        json_bool(json, value != 0);
    else
        json_number(json, type == TYPE_INT ? (int64_t)(int32_t)value : value);
}

static void write_default(const struct xlink *xlink, uint64_t definition)
{
    const struct document *document = xlink->document;
    uint32_t type = document_u32(document, definition + DEFINITION_TYPE);
    struct cursor in = document_at(document, definition + DEFINITION_DEFAULT);
    if (type == TYPE_FLOAT)
        json_double(xlink->json, cursor_f64(&in));
    else if (type == TYPE_STRING)
        json_text(xlink->json,
                  document_string(document, xlink->definition_strings + cursor_u64(&in)));
    else if (type <= TYPE_BITS)
        write_integer(xlink->json, type, cursor_u32(&in));
    else
        cursor_fail(&in, "a parameter has the unknown type %u", type);
}

void xlink_put_defaults(const struct xlink *xlink)
{
    static const char *const scopes[XLINK_SCOPE_COUNT] = {"user", "asset", "trigger"};
    json_put_object(xlink->json, "defaults");
    for (size_t scope = 0; scope < XLINK_SCOPE_COUNT; scope++) {
        const struct key_set *keys = &xlink->parameter_keys[scope];
        json_put_object(xlink->json, scopes[scope]);
        for (size_t i = 0; i < keys->keys.count && document_ok(xlink->document); i++) {
            json_key_text(xlink->json, key_set_at(keys, i));
            write_default(xlink, xlink->definitions[scope] + i * DEFINITION_SIZE);
        }
        json_end_object(xlink->json);
    }
    json_end_object(xlink->json);
}

/* If there is no such record, writes {"index": N}, since a bare number would pass for the value. */
static bool find_record(const struct xlink *xlink, enum xlink_table table, uint32_t index,
                        uint64_t *record)
{
    *record = xlink->tables[table].offset + (uint64_t)index * record_sizes[table];
    if (index < xlink->tables[table].count)
        return true;
    json_begin_object(xlink->json);
    json_put_number(xlink->json, "index", index);
    json_end_object(xlink->json);
    return false;
}

static void write_curve(const struct xlink *xlink, uint64_t curve)
{
    const struct document *document = xlink->document;
    uint32_t first = document_u16(document, curve);
    uint32_t count = document_u16(document, curve + 2);
    json_begin_object(xlink->json);
    json_put_number(xlink->json, "curve", document_u16(document, curve + 4));
    json_put_text(xlink->json, "property", xlink_name(xlink, curve + 8));
    json_put_bool(xlink->json, "global", document_u16(document, curve + 6) != 0);
    json_put_array(xlink->json, "points");
    for (uint32_t i = 0; i < count && document_ok(document); i++) {
        uint64_t point;
        if (find_record(xlink, XLINK_CURVE_POINTS, first + i, &point)) {
            struct cursor in = document_at(document, point);
            document_write_vector(xlink->json, &in, 2);
        }
    }
    json_end_array(xlink->json);
    json_end_object(xlink->json);
}

static void write_groups(const struct xlink *xlink, uint64_t at)
{
    static const struct record_field fields[] = {
        {"limit_type", 8, &record_i8}, {"limit", 9, &record_i8}, {"unknown", 10, &record_u8}, {0}};
    uint32_t count = document_u32(xlink->document, at);
    json_begin_object(xlink->json);
    json_put_array(xlink->json, "groups");
    for (uint64_t i = 0; i < count && document_ok(xlink->document); i++) {
        uint64_t group = at + 4 + i * GROUP_SIZE;
        json_begin_object(xlink->json);
        json_put_text(xlink->json, "name", xlink_name(xlink, group));
        record_put(xlink->document, fields, group);
        json_end_object(xlink->json);
    }
    json_end_array(xlink->json);
    json_end_object(xlink->json);
}

static void write_direct_value(const struct xlink *xlink, uint32_t type, uint64_t at)
{
    if (type == TYPE_FLOAT)
        json_float(xlink->json, document_f32(xlink->document, at));
    else
        write_integer(xlink->json, type, document_u32(xlink->document, at));
}

static void write_reference(const struct xlink *xlink, uint64_t definition, struct cursor *in)
{
    const struct document *document = xlink->document;
    uint32_t reference = cursor_u32(in);
    uint32_t kind = reference >> 24;
    uint32_t value = reference & REFERENCE_VALUE_MASK;
    uint64_t record;
    if (kind == BY_DIRECT_VALUE) {
        if (find_record(xlink, XLINK_DIRECT_VALUES, value, &record))
            write_direct_value(xlink, document_u32(document, definition + DEFINITION_TYPE), record);
    } else if (kind == BY_STRING) {
        json_text(xlink->json, document_string(document, xlink->names + value));
    } else if (kind == BY_CURVE) {
        if (find_record(xlink, XLINK_CURVES, value, &record))
            write_curve(xlink, record);
    } else if (kind == BY_GROUPS) {
        write_groups(xlink, xlink->extra + value);
    } else if (kind == BY_BITS) {
        json_number(xlink->json, value);
    } else if (kind > BY_LAST_WEIGHTED_RANGE) {
        cursor_fail(in, "a value has the unknown kind %u", kind);
    } else if (find_record(xlink, XLINK_RANGES, value, &record)) {
        json_begin_object(xlink->json);
        document_put_vector(document, "random", record, 2);
        json_put_number(xlink->json, "distribution", kind);
        json_end_object(xlink->json);
    }
}

void xlink_write_parameters(const struct xlink *xlink, enum xlink_scope scope, uint64_t at)
{
    const struct key_set *keys = &xlink->parameter_keys[scope];
    struct cursor in = document_at(xlink->document, at);
    bool has_all = scope == XLINK_OF_USER;
    uint64_t mask = has_all ? 0 : cursor_unsigned(&in, scope == XLINK_OF_ASSET ? 8 : 4);
    json_begin_line_object(xlink->json);
    for (size_t i = 0; i < keys->keys.count && (has_all || mask != 0); i++, mask >>= 1) {
        if ((has_all || mask & 1) && document_ok(xlink->document)) {
            json_key_text(xlink->json, key_set_at(keys, i));
            write_reference(xlink, xlink->definitions[scope] + i * DEFINITION_SIZE, &in);
        }
    }
    if (mask != 0)
        format_error(xlink->document->error, at, "a set has a parameter that is not defined");
    json_end_object(xlink->json);
}
