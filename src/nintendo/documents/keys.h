/* The keys of one JSON object, taken from a file that may repeat them. */
#ifndef NINTENDO_DOCUMENTS_KEYS_H
#define NINTENDO_DOCUMENTS_KEYS_H

#include "base/string_set.h"
#include "nintendo/documents/document.h"

/* Starts zeroed. */
struct keys {
    bool are_distinct; /* set by a caller who knows, to spare the bookkeeping */
    struct string_set seen;
    uint32_t *uses; /* for each of `seen` */
    size_t capacity;
};

/* Writes a key. A repeat takes ~2, ~3 and so on. */
void keys_write(struct keys *keys, const struct document *document, struct bytes key);
void keys_free(struct keys *keys);

enum {
    HASH_TEXT_SIZE = 2 + 2 * sizeof(uint64_t),
};

/* How a name known only by its hash is shown: 0x, and two digits for each of `width` bytes. */
struct bytes hash_text(uint64_t hash, size_t width, char storage[HASH_TEXT_SIZE]);

#endif
