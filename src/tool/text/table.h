/* Prints the table of `text`, as CSV or as JSON. */
#ifndef TOOL_TEXT_TABLE_H
#define TOOL_TEXT_TABLE_H

#include "text/json.h"
#include "tool/text/rows.h"

struct text_table {
    const struct string_set *columns;
    const struct speakers *speakers; /* for rows whose own file names none */
    bool is_json;

    struct buffer out, speaker;
    struct json json;
    size_t row_count, long_cell_count;
};

/* After filling in the first three members. The table must not be moved then. */
void text_table_begin(struct text_table *table);
void text_table_add(struct text_table *table, const char *path, const struct text_rows *rows);
/* Also warns of what a spreadsheet cannot hold. */
void text_table_end(struct text_table *table);

#endif
