/* grep -r over the tree. A view is rendered, searched and dropped, and never enters the cache. */
#include <fnmatch.h>
#include <stdatomic.h>

#include "tool/arguments.h"
#include "tool/damage.h"
#include "tool/grep/file_search.h"
#include "tree/api/list.h"
#include "tree/state.h"

struct grep {
    const struct invocation *invocation;
    struct pattern pattern;
    bool has_one_path;
    corefs_node top;
    bool searches_binary;
    atomic_bool has_matched, has_given_up;
};

static bool is_included(const struct word_list *globs, const char *name)
{
    for (size_t i = 0; i < globs->count; i++) {
        if (fnmatch(globs->all[i], name, 0) == 0)
            return true;
    }
    return globs->count == 0;
}

static enum walk_verdict search_entry(void *argument, const struct step *step)
{
    struct grep *grep = argument;
    if (step->entry->type != COREFS_FILE)
        return WALK_ON;
    if (!is_included(&grep->invocation->includes, step->entry->name)) {
        damage_check_container(step);
        return WALK_ON;
    }
    struct searcher *searcher = step->per_thread;
    if (!searcher->matcher.pattern)
        searcher_open(searcher, &grep->pattern);
    bool is_named = step->entry->node == grep->top;
    bool is_alone = is_named && grep->has_one_path && step->entry->next == LONE_FILE_POSITION;
    struct results results = {grep->invocation, step->out, step->path,
                              is_alone || grep->invocation->hides_paths};
    if (file_search(searcher, step, &results, grep->searches_binary || is_named) &&
        !grep->has_matched)
        grep->has_matched = true;
    if (searcher->matcher.error == 0)
        return WALK_ON;
    if (!atomic_exchange(&grep->has_given_up, true))
        matcher_complain(&searcher->matcher, step->path);
    return WALK_STOP;
}

static void close_searcher(void *searcher)
{
    searcher_close(searcher);
}

static bool search_path(void *argument, struct corefs *tree, const struct tree_path *path)
{
    struct grep *grep = argument;
    grep->top = path->stat.node;
    return walk_tree(tree,
                     &(struct walker){
                         .visit = search_entry,
                         .argument = grep,
                         .top = path->stat.node,
                         .top_path = path->path,
                         .per_thread_size = sizeof(struct searcher),
                         .end_per_thread = close_searcher,
                         .write = grep->invocation->wants_json ? results_write_json : print_buffer,
                     });
}

enum exit_status run_grep(const struct invocation *invocation)
{
    size_t source_at = invocation->patterns.count == 0;
    if (invocation->operand_count <= source_at) {
        complain_of_usage("grep");
        return EXIT_ERROR;
    }
    struct word_list operand = {(const char **)invocation->operands, 1};
    size_t path_count = invocation->operand_count - source_at - 1;
    struct grep grep = {invocation, .has_one_path = path_count <= 1};
    SCOPED(source_close) struct open_source source = {0};
    if (pattern_compile(&grep.pattern, source_at > 0 ? &operand : &invocation->patterns,
                        invocation) &&
        damage_open_source(
            &source, invocation, invocation->operands[source_at],
            (struct tree_needs){.default_options = {"views=json:text", ONE_PASS_CACHE}})) {
        grep.searches_binary = source.tree->options.listed & (1U << LIST_RAW | 1U << LIST_MEDIA);
        source_visit_paths(&source, invocation->operands + source_at + 1, path_count, search_path,
                           &grep);
        if (invocation->wants_json)
            results_end_json();
    }
    pattern_free(&grep.pattern);
    return grep.has_matched ? EXIT_OK : EXIT_FINDING;
}
