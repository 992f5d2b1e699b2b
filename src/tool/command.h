/* The commands and their arguments. */
#ifndef TOOL_COMMAND_H
#define TOOL_COMMAND_H

#include "corefs/corefs.h"
#include "tool/output.h"

/* The values of a flag that may be repeated, in order. */
struct word_list {
    const char **all;
    size_t count, capacity;
};

struct invocation {
    char **operands;
    size_t operand_count;
    struct word_list options; /* from -o */
    bool wants_json;

    bool is_long, is_recursive;            /* ls */
    bool overwrites, keeps, is_flat;       /* extract */
    bool is_mod, wants_stat, wants_labels; /* diff */
    bool fetches;                          /* data */
    struct word_list languages;            /* text */

    /* grep */
    struct word_list patterns, includes;
    bool is_extended, is_fixed, is_perl, ignore_case, wants_words;
    bool wants_names, wants_counts, wants_numbers, hides_paths;
};

enum exit_status run_ls(const struct invocation *invocation);
enum exit_status run_cat(const struct invocation *invocation);
enum exit_status run_extract(const struct invocation *invocation);
enum exit_status run_grep(const struct invocation *invocation);
enum exit_status run_text(const struct invocation *invocation);
enum exit_status run_verify(const struct invocation *invocation);
enum exit_status run_diff(const struct invocation *invocation);
enum exit_status run_conflicts(const struct invocation *invocation);
enum exit_status run_show(const struct invocation *invocation);
enum exit_status run_refs(const struct invocation *invocation);
enum exit_status run_data(const struct invocation *invocation);

/* For a command that reads each file once. Reusing memory is faster than filling more. */
#define ONE_PASS_CACHE "cache=32m"

/* What a command adds to the user's options. Every member is optional. */
struct tree_needs {
    const char *default_options[2];
    const char *forced_options[3];
    corefs_fault_handler *handle_fault; /* in place of standard error */
    void *fault_argument;
    bool surveys_data; /* the command reports unusable data files itself */
    bool for_diff;     /* its JSON views are only for value_diff */
};

/* These print an error and return NULL on failure. `needs` may be NULL for open_tree. */
struct corefs_options *make_options(const struct invocation *invocation,
                                    const struct tree_needs *needs);
struct corefs *open_tree(const struct invocation *invocation, const char *source,
                         const struct tree_needs *needs);

#endif
