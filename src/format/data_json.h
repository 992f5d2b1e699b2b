/* Parsing the JSON files that users supply. */
#ifndef FORMAT_DATA_JSON_H
#define FORMAT_DATA_JSON_H

#include <cjson/cJSON.h>

#include "base/buffer.h"

/* `content` has a NUL after it. NULL after an error, which has no remedy yet. */
cJSON *data_json_parse(const struct buffer *content, struct error *error);

/* A member of `object`, which may be NULL. These give NULL or NaN if there is no such value. */
const char *data_json_string(const cJSON *object, const char *key);
double data_json_number(const cJSON *object, const char *key);
const cJSON *data_json_array(const cJSON *object, const char *key);

/* A string member, or an empty text. Either has a NUL after it. */
struct bytes data_json_text(const cJSON *object, const char *key);

#endif
