/* The rows of one file, or of the files that translate each other. */
#ifndef TOOL_TEXT_ROWS_H
#define TOOL_TEXT_ROWS_H

#include "tool/text/census.h"

/* Starts zeroed, except for `columns`. */
struct text_rows {
    const struct string_set *columns; /* the languages that are kept */
    struct string_set keys;           /* in the order in which they first came */
    struct text_row *rows;            /* numbered like the keys */
    size_t capacity;
    struct speakers speakers;
    struct arena arena;
};

struct text_row {
    struct bytes speaker; /* that came with a string */
    struct bytes *texts;  /* for each column; `data` is NULL if there is none */
};

void text_rows_add_file(struct text_rows *rows, struct corefs *tree, const struct text_file *file);
void text_rows_free(struct text_rows *rows);

#endif
