/*
 *     header  "XLNK", u32 size, u32 version, at 18 u64 offsets of the override sets and of the
 *             tables, their six u32 counts, u64 offset of the extra region, u32 count of users,
 *             4 bytes, u64 offsets of the conditions and of the names
 *     then    the CRC32 of each user's name; aligned to 8, the u64 offset of each user; the
 *             definitions of parameters
 *     user    at 04 u16 count of local properties, at 08 u32 counts of calls, assets, random
 *             containers and six tables of triggers, at 30 u64 offset of those; the names of
 *             the local properties; its parameters; a u16 for each call, aligned to 4; the
 *             calls; their containers
 */
#include "nintendo/links/xlink.h"

#include <inttypes.h>

#include "format/formats.h"
#include "format/hashed_names.h"
#include "format/name_lists.h"
#include "nintendo/header.h"

enum {
    EFFECTS_VERSION = 0x24,
    SOUNDS_VERSION = 0x21,

    VERSION = 0x08,
    OVERRIDE_SETS = 0x18,
    TABLES = 0x20,
    TABLE_COUNTS = 0x28,
    EXTRA = 0x40,
    USER_COUNT = 0x48,
    CONDITIONS = 0x50,
    NAMES = 0x58,
    USER_HASHES = 0x60,

    LOCAL_PROPERTY_COUNT = 0x04,
    CALL_COUNT = 0x08,
    TRIGGER_COUNTS = 0x14,
    TRIGGERS = 0x30,
    USER_HEADER_SIZE = 0x38,
};

static void put_names(const struct xlink *xlink, const char *key, struct xlink_array names)
{
    json_put_array(xlink->json, key);
    for (size_t i = 0; i < names.count && document_ok(xlink->document); i++)
        json_text(xlink->json, xlink_name(xlink, names.offset + 8 * i));
    json_end_array(xlink->json);
}

static void write_user(const struct xlink *xlink, uint64_t user)
{
    struct document *document = xlink->document;
    struct xlink_array properties = {user + USER_HEADER_SIZE,
                                     document_u16(document, user + LOCAL_PROPERTY_COUNT)};
    uint64_t parameters = properties.offset + 8 * properties.count;
    uint64_t call_count = document_u32(document, user + CALL_COUNT);
    struct xlink_array calls = {parameters + 4 * xlink->parameter_keys[XLINK_OF_USER].keys.count +
                                2 * (call_count + call_count % 2)};
    calls.count = document_count(document, calls.offset, call_count, XLINK_CALL_SIZE, "calls");
    json_begin_object(xlink->json);
    put_names(xlink, "local_properties", properties);
    json_key(xlink->json, "params");
    xlink_write_parameters(xlink, XLINK_OF_USER, parameters);
    xlink_put_calls(xlink, calls);
    xlink_put_triggers(xlink, calls, user + document_u64(document, user + TRIGGERS),
                       user + TRIGGER_COUNTS);
    json_end_object(xlink->json);
}

static void put_users(const struct xlink *xlink, struct xlink_array users)
{
    struct document *document = xlink->document;
    SCOPED(hashed_names_free) struct hashed_names names = {name_hash};
    for (size_t i = 0; i < users.count; i++)
        hashed_names_add(&names, document_u32(document, USER_HASHES + 4 * i));
    hashed_names_offer_lists(&names, document->subject->context);

    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(xlink->json, "users");
    for (size_t i = 0; i < users.count && document_ok(document); i++) {
        char storage[HASH_TEXT_SIZE];
        uint32_t hash = document_u32(document, USER_HASHES + 4 * i);
        key_set_write(&keys, xlink->json, hashed_names_text(&names, hash, storage));
        struct json_mark mark = json_mark(xlink->json);
        write_user(xlink, document_u64(document, users.offset + 8 * i));
        document_recover_value(document, &mark);
    }
    json_end_object(xlink->json);
}

static void put_body(struct document *document)
{
    uint32_t version = document_u32(document, VERSION);
    if (version != EFFECTS_VERSION && version != SOUNDS_VERSION) {
        document_unsupported(document, "XLink version 0x%" PRIx32 " is not decoded", version);
        return;
    }
    struct xlink xlink = {
        .document = document,
        .json = document->json,
        .names = document_u64(document, NAMES),
        .conditions = document_u64(document, CONDITIONS),
        .extra = document_u64(document, EXTRA),
        .override_sets = document_u64(document, OVERRIDE_SETS),
    };
    size_t count =
        document_count(document, USER_HASHES, document_u32(document, USER_COUNT), 4 + 8, "users");
    struct xlink_array users = {USER_HASHES + 4 * (count + count % 2), count};
    xlink_read_parameters(&xlink, document_u64(document, TABLES), TABLE_COUNTS,
                          users.offset + 8 * count);
    xlink_put_defaults(&xlink);
    put_names(&xlink, "local_properties", xlink.tables[XLINK_PROPERTY_NAMES]);
    put_names(&xlink, "enum_values", xlink.tables[XLINK_ENUM_NAMES]);
    put_users(&xlink, users);
    for (size_t scope = 0; scope < XLINK_SCOPE_COUNT; scope++)
        key_set_free(&xlink.parameter_keys[scope]);
}

static const struct header header = {
    .format = "XLink",
    .fields = RECORD_FIELDS({"version", VERSION, &record_u32}),
    .put_body = put_body,
};

static void write_links(struct document *document)
{
    header_write(document, &header);
}

const struct reader xlink_reader = {
    .name = "XLink",
    .extensions = EXTENSIONS(".belnk", ".bslnk"),
    .magic = "XLNK",
    .probe = header_probe,
    .views = VIEWS({".json", LIST_JSON, .write = write_links}),
};
