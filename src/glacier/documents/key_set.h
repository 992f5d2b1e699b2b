/* Keeps the keys of one JSON object distinct: a repeat takes ~2, ~3 and so on. */
#ifndef GLACIER_DOCUMENTS_KEY_SET_H
#define GLACIER_DOCUMENTS_KEY_SET_H

#include "base/json.h"
#include "base/string_set.h"

/* Starts zeroed. */
struct key_set {
    struct string_set keys;
    uint32_t *repeats; /* for each key */
    size_t capacity;
};

/* Writes the key. A want of memory is noted as trouble, so the caller may carry on. */
void key_set_write(struct key_set *set, struct json *json, struct bytes key);
void key_set_free(struct key_set *set);

#endif
