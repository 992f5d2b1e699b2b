/*
 * Two walks: one finds what the user named, and the other lists the references of everything. A
 * word may be an id or an actor's name, so both searches share the walks.
 */
#include <errno.h>
#include <stdatomic.h>

#include "base/memory.h"
#include "tool/command.h"
#include "tool/refs/id_search.h"
#include "tool/refs/path_search.h"
#include "tree/identify.h"

struct refs_search {
    const struct invocation *invocation;
    struct id_search *by_id;
    struct path_search *by_path; /* NULL if the user named no file */
    /* Those whose references cannot be seen. */
    atomic_size_t undecoded_objects, undecoded_files;
};

/* One call of corefs_references. */
struct refs_visit {
    const struct refs_search *search;
    const struct step *step;
};

static enum walk_verdict locate(void *argument, const struct step *step)
{
    const struct refs_search *search = argument;
    id_search_locate(search->by_id, step);
    if (search->by_path)
        path_search_locate(search->by_path, step);
    return !step_is_container(step) || step->origin.flags & COREFS_ARCHIVE ? WALK_ON : WALK_PAST;
}

static bool relate(void *argument, const struct corefs_reference *names)
{
    const struct refs_visit *visit = argument;
    if (names->kind == COREFS_BY_ID)
        id_search_relate(visit->search->by_id, visit->step, names);
    else if (visit->search->by_path)
        path_search_relate(visit->search->by_path, visit->step, names);
    return names->kind == COREFS_BY_ID || visit->search->by_path;
}

static enum walk_verdict examine(void *argument, const struct step *step)
{
    struct refs_search *search = argument;
    bool is_object = step->origin.role == COREFS_ROLE_OBJECT;
    int result = 0;
    if (search->by_path)
        path_search_examine(search->by_path, step);
    if (is_object || step_is_stored_file(step))
        result = corefs_references(step->tree, step->entry->node, relate,
                                   &(struct refs_visit){search, step});
    if (result == -ENODATA && is_object)
        search->undecoded_objects++;
    else if (result == -ENODATA || step->origin.role == COREFS_ROLE_FAULTS)
        search->undecoded_files++;
    else
        succeeded(result, step->path);
    return WALK_ON;
}

static enum walk_verdict locate_in_base(void *by_id, const struct step *step)
{
    id_search_locate_in_base(by_id, step);
    return step_is_container(step) ? WALK_PAST : WALK_ON;
}

/* It is read as the game would, and the mods do not lie over it. */
static void search_base(const struct refs_search *search)
{
    const struct word_list *given = &search->invocation->options;
    SCOPED_FREE const char **options = allocated(memory_zeroed(given->count, sizeof *options));
    struct invocation own = {.options = {options}};
    const char *base = NULL;
    for (size_t i = 0; i < given->count; i++) {
        if (bytes_start_with(bytes_of_string(given->all[i]), "base="))
            base = given->all[i] + strlen("base=");
        else if (!bytes_start_with(bytes_of_string(given->all[i]), "mod="))
            options[own.options.count++] = given->all[i];
    }
    if (!base || !id_search_lacks_resources(search->by_id))
        return;
    struct corefs *tree =
        open_tree(&own, base, &(struct tree_needs){.forced_options = {"views=raw", "merge"}});
    if (tree)
        walk_tree(tree, &(struct walker){.visit = locate_in_base, .argument = search->by_id});
    corefs_close(tree);
}

/* The rules of the first engine that takes `text` for its own, or NULL. */
static const struct reference_rules *parse(const char *text, struct buffer *parsed)
{
    for (size_t i = 0; reader_at(i); i++) {
        const struct reference_rules *rules = reader_at(i)->reference_rules;
        if (rules && rules->parse(text, parsed))
            return rules;
    }
    return NULL;
}

static void find_relations(struct refs_search *search, struct corefs *tree, const char *text,
                           struct relations *relations)
{
    SCOPED(buffer_free) struct buffer storage = buffer_empty(SIZE_MAX);
    const struct reference_rules *rules = parse(text, &storage);
    const char *parsed = buffer_string(&storage);
    need_memory(!storage.failed);
    search->by_id = id_search_new(rules && !rules->rank ? parsed : text, relations);
    search->by_path = rules && rules->rank ? path_search_new(parsed, rules, relations) : NULL;

    walk_tree(tree, &(struct walker){.visit = locate, .argument = search, .guesses_folders = true});
    id_search_prepare(search->by_id);
    if (search->by_path)
        path_search_prepare(search->by_path);
    walk_tree(tree,
              &(struct walker){.visit = examine, .argument = search, .guesses_folders = true});
    search_base(search);
    id_search_finish(search->by_id);
    if (search->by_path)
        path_search_finish(search->by_path);
}

enum exit_status run_refs(const struct invocation *invocation)
{
    const char *source = invocation->operands[0];
    const char *text = invocation->operands[1];
    struct corefs *tree =
        open_tree(invocation, source, &(struct tree_needs){.forced_options = {"views=raw:json"}});
    if (!tree)
        return EXIT_ERROR;
    struct refs_search search = {invocation};
    SCOPED(relations_free) struct relations relations = {0};
    find_relations(&search, tree, text, &relations);
    corefs_close(tree);
    bool is_found = relations.sets[RELATION_AT].count > 0;
    relations_print(&relations, invocation->wants_json);
    if (!is_found)
        warn_user("nothing in %s has the id, path or name %s%s", source, text,
                  strchr(text, '.') && !strpbrk(text, "/\\")
                      ? " (an object's id has no title or extension)"
                      : "");
    if (search.undecoded_objects > 0)
        warn_user("references may be missed, for objects without fields: %zu (is a type database "
                  "missing? see their cores' info.json)",
                  (size_t)search.undecoded_objects);
    if (search.undecoded_files > 0)
        warn_user("references may be missed, for files that do not decode: %zu",
                  (size_t)search.undecoded_files);
    return is_found ? EXIT_OK : EXIT_FINDING;
}
