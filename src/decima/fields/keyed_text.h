/*
 * The text of Killzone 3, Shadow Fall and Until Dawn. A LocalizedText object is a list of keys and
 * their texts in one language, which is not recorded.
 */
#ifndef DECIMA_FIELDS_KEYED_TEXT_H
#define DECIMA_FIELDS_KEYED_TEXT_H

#include "decima/fields/decoder.h"

#define KEYED_TEXT_CLASS "LocalizedText"

struct keyed_entry {
    struct bytes key, text;
};

/* The entries of all of a core's objects, in their stored order. Starts zeroed. */
struct keyed_text {
    struct keyed_entry *entries;
    size_t count, capacity;
    struct hash_index index;
    struct arena arena;
};

bool keyed_text_is_in_group(const struct core *core, const struct group *group);
bool core_has_keyed_text(const struct core *core);

/* Skips objects that do not decode. The caller frees `table`, also on failure. */
bool keyed_text_read(struct keyed_text *table, struct decoder *decoder, struct error *error);
void keyed_text_free(struct keyed_text *table);

/* The first text with this key, or empty. */
struct bytes keyed_text_find(const struct keyed_text *table, struct bytes key);

#endif
