/* The parts of a BYML's JSON, for a view that puts them together in another way. */
#ifndef NINTENDO_DOCUMENTS_BYML_JSON_H
#define NINTENDO_DOCUMENTS_BYML_JSON_H

#include "nintendo/documents/byml.h"

enum {
    BYML_KEY_TEXT_SIZE = 128, /* two digits for each byte of the widest hash */
};

struct byml_writer {
    struct byml byml;
    struct json *json;
    bool has_distinct_keys;      /* in the key table */
    unsigned depth;              /* the containers that are open */
    const char *const *left_out; /* keys of the root */
};

/* It writes to the document's `json`. */
bool byml_writer_open(struct byml_writer *writer, struct document *document);

/* Writes a value with all that it holds. */
void byml_write_value(struct byml_writer *writer, struct byml_value value);

/* Whether the container `value` may open at the writer's depth. Reports it if not. */
bool byml_check_depth(const struct byml_writer *writer, struct byml_value value);

/* On one line if it is a vector. */
void byml_begin_array(const struct byml_writer *writer, const struct byml_node *node);

/* The key of an entry of a dictionary or a hash map. */
struct bytes byml_key_text(const struct byml *byml, const struct byml_node *node, size_t index,
                           char storage[BYML_KEY_TEXT_SIZE]);

#endif
