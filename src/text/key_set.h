/* Keeps the keys of one JSON object distinct, where a file may repeat them: ~2, ~3 and so on. */
#ifndef TEXT_KEY_SET_H
#define TEXT_KEY_SET_H

#include "base/string_set.h"
#include "text/json.h"

/* Starts zeroed. */
struct key_set {
    bool are_distinct; /* set by a caller who knows, to spare the bookkeeping */
    struct string_set keys;
    uint32_t *repeats; /* for each key */
    size_t capacity;
};

/* The spelling for `key`, kept by the set. A failed allocation is noted as a transient error. */
struct bytes key_set_claim(struct key_set *set, struct bytes key);

static inline void key_set_write(struct key_set *set, struct json *json, struct bytes key)
{
    json_key_text(json, set->are_distinct ? key : key_set_claim(set, key));
}

void key_set_write_number(struct key_set *set, struct json *json, uint64_t number);
/* Writes `name`, or the number if that is empty. */
void key_set_write_name_or_number(struct key_set *set, struct json *json, struct bytes name,
                                  uint64_t number);

/* The spelling that the `number`th claim got. Empty if there were fewer. */
static inline struct bytes key_set_at(const struct key_set *set, size_t number)
{
    return number < set->keys.count ? set->keys.strings[number] : bytes_of("", 0);
}

/* For an index into the claims: writes that key as a string, or the index if it is out of range. */
void key_set_write_reference(const struct key_set *set, struct json *json, int64_t index);

void key_set_free(struct key_set *set);

#endif
