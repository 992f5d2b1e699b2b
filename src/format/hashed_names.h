/*
 * Names for the 32-bit hashes of one document, by any hash function: add the hashes, then offer
 * names. A failed allocation is noted as a transient error.
 */
#ifndef FORMAT_HASHED_NAMES_H
#define FORMAT_HASHED_NAMES_H

#include "base/arena.h"
#include "base/key_index.h"
#include "format/document.h"

/* Starts zeroed but for `hash`. */
struct hashed_names {
    uint32_t (*hash)(struct bytes name);
    struct hashed_name *all;
    size_t count, capacity;
    struct hash_index index;
    bool has_index;
    struct arena copies;
};

void hashed_names_add(struct hashed_names *names, uint32_t hash);

/* Keeps a copy of `name` if its hash was added. */
void hashed_names_offer(struct hashed_names *names, struct bytes name);

/*
 * Offers the user's name lists. A long list for another game fits a few hashes by chance, so one
 * that does little better is ignored, and where two name one hash, the one that fits more wins.
 */
void hashed_names_offer_lists(struct hashed_names *names, struct context *context);

bool hashed_names_has_any(const struct hashed_names *names);

/* The name, or else the hash as by document_hash_text. */
struct bytes hashed_names_text(const struct hashed_names *names, uint32_t hash,
                               char storage[HASH_TEXT_SIZE]);

void hashed_names_free(struct hashed_names *names);

#endif
