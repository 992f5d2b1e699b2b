#include "format/data_json.h"

#include <errno.h>

cJSON *data_json_parse(const struct buffer *content, struct error *error)
{
    const char *text = (const char *)content->data;
    const char *end = text;
    errno = 0;
    cJSON *root = cJSON_ParseWithLengthOpts(text, content->size + 1, &end, true);
    if (!root && errno == ENOMEM)
        error_no_memory(error);
    else if (!root)
        format_error(error, (uint64_t)(end - text), "it is not valid JSON");
    return root;
}

const char *data_json_string(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

double data_json_number(const cJSON *object, const char *key)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(object, key));
}

const cJSON *data_json_array(const cJSON *object, const char *key)
{
    const cJSON *member = cJSON_GetObjectItemCaseSensitive(object, key);
    return cJSON_IsArray(member) ? member : NULL;
}

struct bytes data_json_text(const cJSON *object, const char *key)
{
    const char *string = data_json_string(object, key);
    return bytes_of_string(string ? string : "");
}
