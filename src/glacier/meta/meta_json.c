#include "glacier/meta/meta_json.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "format/data_json.h"
#include "glacier/meta/meta.h"
#include "glacier/names/resource_id.h"
#include "text/text.h"

static void append_u32(struct buffer *out, uint32_t value)
{
    uint8_t bytes[sizeof value];
    store_u32(bytes, value, ORDER_LITTLE);
    buffer_append(out, bytes, sizeof bytes);
}

static void append_number(struct buffer *out, const cJSON *root, const char *key)
{
    double value = data_json_number(root, key);
    append_u32(out, value >= 0 && value <= UINT32_MAX ? (uint32_t)value : 0);
}

static bool append_references(struct buffer *out, const cJSON *list, struct error *error)
{
    for (const cJSON *item = list->child; item; item = item->next) {
        const char *flag = data_json_string(item, "flag");
        buffer_append_byte(out, flag ? (uint8_t)strtoul(flag, NULL, 16) : 0);
    }
    size_t number = 0;
    for (const cJSON *item = list->child; item; item = item->next, number++) {
        const char *hash = data_json_string(item, "hash");
        uint64_t id;
        if (!hash)
            return format_error(error, NO_OFFSET, "reference %zu has no hash", number);
        if (strlen(hash) != ID_DIGITS || !resource_id_parse(hash, &id))
            id = resource_id_of_path(bytes_of_string(hash));
        append_u32(out, (uint32_t)id);
        append_u32(out, (uint32_t)(id >> 32));
    }
    return true;
}

static bool append_meta(struct buffer *out, const cJSON *root, struct error *error)
{
    const cJSON *list = data_json_array(root, "hash_reference_data");
    if (!list)
        return format_error(error, NO_OFFSET, "it has no hash_reference_data array");
    uint32_t count = (uint32_t)cJSON_GetArraySize(list);
    static const uint8_t start[META_TYPE_OFFSET + TYPE_LENGTH];
    buffer_append(out, start, sizeof start);
    append_u32(out, count > 0 ? REFERENCE_COUNT_SIZE + count * REFERENCE_SIZE : 0);
    append_number(out, root, "hash_reference_table_dummy");
    append_u32(out, 0);
    append_number(out, root, "hash_size_in_memory");
    append_number(out, root, "hash_size_in_video_memory");
    if (count > 0)
        append_u32(out, count | REFERENCE_FLAGS_FIRST);
    return append_references(out, list, error) && buffer_check(out, error);
}

bool meta_from_json(struct bytes text, struct buffer *meta, struct error *error)
{
    SCOPED(buffer_free) struct buffer content = buffer_empty(MAX_VIEW_SIZE);
    buffer_append(&content, text.data, text.size);
    text_convert_saved(&content);
    buffer_string(&content);
    cJSON *root = buffer_check(&content, error) ? data_json_parse(&content, error) : NULL;
    bool is_read = root && append_meta(meta, root, error);
    cJSON_Delete(root);
    return is_read || error_remedy(error, "correct it in an editor, or extract it again");
}
