/* The files that a BYML inherits from, each found, loaded and checked once for a view. */
#ifndef NINTENDO_DOCUMENTS_BYML_PARENTS_H
#define NINTENDO_DOCUMENTS_BYML_PARENTS_H

#include "base/string_set.h"
#include "nintendo/documents/byml_json.h"
#include "nintendo/documents/game_search.h"

#define BYML_PARENT_KEY "$parent"

/* The view's own file, or a parent. */
struct byml_file {
    struct byml_writer writer; /* to the view's JSON */
    bool has_parent_key;       /* in its key table */
    related_node node;         /* none if it was not found */
    struct game_location location;
    struct error fault; /* why a parent cannot be used; without one, all its values can be read */

    struct document document; /* of a parent */
    struct stream *content;
    struct loan loan;
    struct byml_file *next;
};

struct byml_parents {
    struct document *document;
    struct game_search search;
    struct byml_file own;
    struct byml_file *files;  /* the others */
    struct byml_file refused; /* stands for all that are past the limit */
    struct string_set requests;
    struct byml_file **answers; /* for each request */
    size_t capacity;
    uint64_t bytes_loaded, bytes_checked;
};

/* Opens `own`. Call byml_parents_close even if this fails. */
bool byml_parents_open(struct byml_parents *parents, struct document *document);
void byml_parents_close(struct byml_parents *parents);

/*
 * The file that `reference` in `child` names. Unless it has a fault, the document's allowance has
 * grown by enough to write it. NULL after a transient error, which the document gets.
 */
struct byml_file *byml_parents_get(struct byml_parents *parents, const struct byml_file *child,
                                   struct bytes reference);

#endif
