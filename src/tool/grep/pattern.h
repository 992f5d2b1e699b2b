/* Finding the lines that match, with PCRE2. */
#ifndef TOOL_GREP_PATTERN_H
#define TOOL_GREP_PATTERN_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "tool/command.h"

/* Shared by the threads. */
struct pattern {
    pcre2_code *code;
    bool needs_single_lines; /* in PCRE2's own syntax, it could look past the end of a line */
};

/* One thread's state. Starts zeroed. */
struct matcher {
    const struct pattern *pattern;
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
    int error; /* PCRE2's, once a match has been given up */
};

/* Prints an error on failure. Free the pattern either way. */
bool pattern_compile(struct pattern *pattern, const struct word_list *texts,
                     const struct invocation *invocation);
void pattern_free(struct pattern *pattern);

void matcher_open(struct matcher *matcher, const struct pattern *pattern);
void matcher_close(struct matcher *matcher);

/* The first match in `text` at or after `offset`. False also after an error. */
bool matcher_find(struct matcher *matcher, struct bytes text, size_t offset, struct bytes *match);

/*
 * The first line of `lines` that matches, from the line at `offset` on. A line break parts two
 * lines, and none follows the last.
 */
bool matcher_find_line(struct matcher *matcher, struct bytes lines, size_t offset,
                       struct bytes *line);

/* Prints the matcher's error, which it met in the file at `path`. */
void matcher_complain(const struct matcher *matcher, const char *path);

#endif
