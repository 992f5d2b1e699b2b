/*
 * When a user of an XLink makes its calls. Six tables lie back to back. A trigger has the u64
 * offset of its call at 08, and ends with the u64 offset of its overrides.
 *
 *     action slot        name, s16 first action, s16 last
 *     action             name, s16 first trigger, u8 matches by prefix, u8 0, s32 last
 *     action trigger     u32 id, at 10 s32 start frame or the name of the previous action,
 *                        at 18 s32 end frame, u16 flags
 *     property           name, u32 is global, s32 first trigger, s32 last
 *     property trigger   u32 id, u16 flags, at 10 u64 offset of its condition
 *     permanent trigger  u32 id, u16 flags
 */
#include "nintendo/links/xlink.h"

enum table {
    SLOTS,
    ACTIONS,
    ACTION_TRIGGERS,
    PROPERTIES,
    PROPERTY_TRIGGERS,
    PERMANENT_TRIGGERS,
    TABLE_COUNT,
};

enum {
    FLAG_AFTER_ACTION = 1 << 4,
};

static const uint8_t record_sizes[TABLE_COUNT] = {16, 16, 40, 24, 32, 24};

struct triggers {
    const struct xlink *xlink;
    struct xlink_array calls, tables[TABLE_COUNT];
};

static void put_frames(const struct xlink *xlink, uint64_t trigger, unsigned flags)
{
    const struct document *document = xlink->document;
    if (flags & FLAG_AFTER_ACTION)
        json_put_text(xlink->json, "previous_action", xlink_name(xlink, trigger + 0x10));
    else
        json_put_number(xlink->json, "start", (int32_t)document_u32(document, trigger + 0x10));
    json_put_number(xlink->json, "end", (int32_t)document_u32(document, trigger + 0x18));
}

static void write_trigger(const struct triggers *triggers, enum table table, uint64_t trigger)
{
    const struct xlink *xlink = triggers->xlink;
    const struct document *document = xlink->document;
    struct json *json = xlink->json;
    uint16_t flags = document_u16(document, trigger + (table == ACTION_TRIGGERS ? 0x1C : 4));
    uint64_t overrides = document_u64(document, trigger + record_sizes[table] - 8);
    json_begin_line_object(json);
    json_key(json, "guid");
    document_write_hash(json, document_u32(document, trigger), 4);
    json_key(json, "call");
    uint32_t call = document_u32(document, trigger + 8);
    if (xlink_is_none(call))
        json_null(json);
    else if (call % XLINK_CALL_SIZE == 0)
        xlink_write_call_key(xlink, triggers->calls, call / XLINK_CALL_SIZE);
    else
        format_error(document->error, trigger + 8, "a trigger points into the middle of a call");
    json_put_number(json, "flags", flags);
    if (table == ACTION_TRIGGERS)
        put_frames(xlink, trigger, flags);
    else if (table == PROPERTY_TRIGGERS)
        xlink_put_condition(xlink, trigger + 0x10);
    if (!xlink_is_none(overrides)) {
        json_key(json, "overrides");
        xlink_write_parameters(xlink, XLINK_OF_TRIGGER, xlink->override_sets + overrides);
    }
    json_end_object(json);
}

static void write_record(const struct triggers *triggers, enum table table, uint64_t record);

/* A range that runs past its table ends with its last index, as a number. */
static void put_range(const struct triggers *triggers, const char *key, enum table table,
                      int64_t first, int64_t last)
{
    const struct xlink *xlink = triggers->xlink;
    json_put_array(xlink->json, key);
    for (int64_t i = first; first >= 0 && i <= last && document_ok(xlink->document); i++) {
        if ((uint64_t)i >= triggers->tables[table].count) {
            json_number(xlink->json, last);
            break;
        }
        write_record(triggers, table,
                     triggers->tables[table].offset + (uint64_t)i * record_sizes[table]);
    }
    json_end_array(xlink->json);
}

/* A slot, an action or a property: a name, and a range of the next table. */
static void write_group(const struct triggers *triggers, enum table table, uint64_t record)
{
    const struct xlink *xlink = triggers->xlink;
    struct cursor in = document_at(xlink->document, record + 8);
    json_begin_object(xlink->json);
    json_put_text(xlink->json, "name", xlink_name(xlink, record));
    if (table == PROPERTIES)
        json_put_bool(xlink->json, "global", cursor_u32(&in) != 0);
    int64_t first = cursor_signed(&in, table == PROPERTIES ? 4 : 2);
    if (table == ACTIONS)
        json_put_bool(xlink->json, "by_prefix", (cursor_u16(&in) & UINT8_MAX) != 0);
    int64_t last = cursor_signed(&in, table == SLOTS ? 2 : 4);
    put_range(triggers, table == SLOTS ? "actions" : "triggers", table + 1, first, last);
    json_end_object(xlink->json);
}

static void write_record(const struct triggers *triggers, enum table table, uint64_t record)
{
    bool is_group = table == SLOTS || table == ACTIONS || table == PROPERTIES;
    (is_group ? write_group : write_trigger)(triggers, table, record);
}

static void put_table(const struct triggers *triggers, const char *key, enum table table)
{
    put_range(triggers, key, table, 0, (int64_t)triggers->tables[table].count - 1);
}

void xlink_put_triggers(const struct xlink *xlink, struct xlink_array calls, uint64_t at,
                        uint64_t counts)
{
    struct triggers triggers = {xlink, calls};
    for (size_t i = 0; i < TABLE_COUNT; i++) {
        size_t count =
            document_count(xlink->document, at, document_u32(xlink->document, counts + 4 * i),
                           record_sizes[i], "triggers");
        triggers.tables[i] = (struct xlink_array){at, count};
        at += count * record_sizes[i];
    }
    put_table(&triggers, "action_slots", SLOTS);
    put_table(&triggers, "property_triggers", PROPERTIES);
    put_table(&triggers, "always", PERMANENT_TRIGGERS);
}
