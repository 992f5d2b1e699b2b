/* What grep prints: GNU grep's lines, or JSON. */
#ifndef TOOL_GREP_RESULTS_H
#define TOOL_GREP_RESULTS_H

#include "tool/grep/pattern.h"

/* The results of one file. */
struct results {
    const struct invocation *invocation;
    struct buffer *out;
    const char *path;
    bool hides_path; /* with -h, or when grep is given one file */
};

/* The matcher finds the parts to colour. */
void results_add_line(const struct results *results, uint64_t number, struct bytes line,
                      struct matcher *matcher);
void results_add_path(const struct results *results);
void results_add_count(const struct results *results, uint64_t count);

/* With --json: a walker's `write`, and the end of the array. */
void results_write_json(struct buffer *out);
void results_end_json(void);

#endif
