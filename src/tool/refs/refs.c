/* Two walks: one asks each container for the id, and the other reads every object's JSON. */
#include <limits.h>
#include <pthread.h>
#include <stdio.h>

#include "base/memory.h"
#include "text/path.h"
#include "text/text.h"
#include "tool/command.h"
#include "tool/diff/json_text.h"
#include "tool/refs/references.h"
#include "tool/refs/relations.h"
#include "tool/tree_files.h"
#include "tool/walk.h"

#define OBJECT_SUFFIX ".json"
#define RESOURCE_SUFFIX ".meta.json"

struct use {
    struct reference reference;
    bool is_found;
};

struct refs_search {
    const char *id;
    pthread_mutex_t lock;
    struct arena texts;
    struct referent *subjects; /* an id may be in several containers */
    size_t subject_count, subject_capacity;
    struct use *uses;
    size_t use_count, use_capacity;
    struct relations relations;
    size_t undecoded_count; /* of objects, whose references cannot be seen */
};

/* A resource goes by its own path, and an object by that of its JSON. */
static void relate(struct refs_search *search, enum relation relation, const char *view_path)
{
    size_t cut = text_ends_with_nocase(view_path, RESOURCE_SUFFIX) ? strlen(RESOURCE_SUFFIX) : 0;
    relations_add(&search->relations, relation, bytes_of(view_path, strlen(view_path) - cut));
}

static struct bytes kept(struct refs_search *search, struct bytes text)
{
    return bytes_of(allocated(arena_copy_text(&search->texts, text.data, text.size)), text.size);
}

static void add_subject(struct refs_search *search, struct referent subject)
{
    need_memory(
        ARRAY_RESERVE(search->subjects, search->subject_capacity, search->subject_count + 1));
    search->subjects[search->subject_count++] = subject;
}

static void add_view(struct refs_search *search, const char *path, size_t container_length,
                     struct bytes view)
{
    struct reference reference = {.container = kept(search, bytes_of(path, container_length))};
    struct bytes rest = kept(search, view);
    struct referent subject;
    if (!referent_read(rest, reference.container, &subject))
        return;
    add_subject(search, subject);
    relate(search, RELATION_AT, path);
    while (reference_next(&rest, &reference)) {
        need_memory(ARRAY_RESERVE(search->uses, search->use_capacity, search->use_count + 1));
        search->uses[search->use_count++] = (struct use){.reference = reference};
    }
}

static void load_subject(struct refs_search *search, struct corefs *tree, const char *path,
                         size_t container_length)
{
    struct buffer view = buffer_empty(SIZE_MAX);
    struct corefs_stat file;
    if (succeeded(corefs_resolve(tree, path, &file), path) &&
        succeeded(file_load(tree, file.node, &view), path)) {
        pthread_mutex_lock(&search->lock);
        add_view(search, path, container_length, buffer_bytes(&view));
        pthread_mutex_unlock(&search->lock);
    }
    buffer_free(&view);
}

/* Gives the path in the tree of the view that `.by-id` leads to. */
static bool follow_id(const struct step *container, const char *id, const char *suffix,
                      char path[PATH_MAX])
{
    char name[PATH_MAX];
    char target[PATH_MAX];
    struct corefs_stat found;
    snprintf(name, sizeof name, "%s%s", id, suffix);
    return corefs_lookup(container->tree, container->entry->node, ".by-id", &found) == 0 &&
           corefs_lookup(container->tree, found.node, name, &found) == 0 &&
           corefs_readlink(container->tree, found.node, target, sizeof target) == 0 &&
           path_join(path, container->path, target + strlen("../"));
}

static enum walk_verdict locate(void *argument, const struct step *step)
{
    struct refs_search *search = argument;
    char path[PATH_MAX];
    if (!step_is_container(step))
        return WALK_ON;
    if (follow_id(step, search->id, RESOURCE_SUFFIX, path) ||
        follow_id(step, search->id, OBJECT_SUFFIX, path))
        load_subject(search, step->tree, path, strlen(step->path));
    return step->origin.flags & COREFS_ARCHIVE ? WALK_ON : WALK_PAST;
}

static bool refers_to_subject(const struct refs_search *search, struct bytes view,
                              struct bytes container)
{
    for (struct reference reference = {.container = container};
         reference_next(&view, &reference);) {
        for (size_t i = 0; i < search->subject_count; i++) {
            if (reference_leads_to(&reference, &search->subjects[i]))
                return true;
        }
    }
    return false;
}

static void examine_view(struct refs_search *search, const struct step *step, struct bytes view)
{
    struct bytes container = bytes_of(step->path, step->container_length);
    struct referent referent;
    if (!referent_read(view, container, &referent))
        return;
    bool is_user = refers_to_subject(search, view, container);
    bool is_undecoded = json_is_object_view(view) && json_member(view, "fields").size == 0;
    pthread_mutex_lock(&search->lock);
    search->undecoded_count += is_undecoded;
    if (is_user)
        relate(search, RELATION_USED_BY, step->path);
    for (size_t i = 0; i < search->use_count; i++) {
        if (reference_leads_to(&search->uses[i].reference, &referent)) {
            search->uses[i].is_found = true;
            relate(search, RELATION_USES, step->path);
        }
    }
    pthread_mutex_unlock(&search->lock);
}

static enum walk_verdict examine(void *argument, const struct step *step)
{
    if (step->entry->view != COREFS_VIEW_JSON || step->origin.flags & COREFS_STORED ||
        step->entry->type != COREFS_FILE)
        return WALK_ON;
    char storage[16 * KIB];
    struct buffer view = buffer_over(storage, sizeof storage, SIZE_MAX);
    if (succeeded(file_load(step->tree, step->entry->node, &view), step->path))
        examine_view(argument, step, buffer_bytes(&view));
    buffer_free(&view);
    return WALK_ON;
}

static void note_missing(struct refs_search *search, const struct reference *reference)
{
    struct buffer name = buffer_empty(SIZE_MAX);
    if (reference->file.size > 0)
        buffer_printf(&name, "%.*s: ", (int)reference->file.size, reference->file.data);
    buffer_append(&name, reference->id.data, reference->id.size);
    need_memory(!name.failed);
    relations_add(&search->relations, RELATION_MISSING, buffer_bytes(&name));
    buffer_free(&name);
}

static void find_relations(struct refs_search *search, struct corefs *tree)
{
    walk_tree(tree, &(struct walker){.visit = locate, .argument = search});
    /* A mod may well use what only its game has. */
    if (search->subject_count == 0)
        add_subject(search, (struct referent){.id = bytes_of_string(search->id)});
    walk_tree(tree, &(struct walker){.visit = examine, .argument = search});
    for (size_t i = 0; i < search->use_count; i++) {
        if (!search->uses[i].is_found)
            note_missing(search, &search->uses[i].reference);
    }
}

enum exit_status run_refs(const struct invocation *invocation)
{
    const char *source = invocation->operands[0];
    struct corefs *tree =
        open_tree(invocation, source, &(struct tree_needs){.forced_options = {"views=json"}});
    if (!tree)
        return EXIT_ERROR;
    struct refs_search search = {.id = invocation->operands[1], .lock = PTHREAD_MUTEX_INITIALIZER};
    find_relations(&search, tree);
    corefs_close(tree);
    bool is_found = search.relations.sets[RELATION_AT].count > 0;
    relations_print(&search.relations, invocation->wants_json);
    if (!is_found)
        warn_user("nothing in %s has the id %s%s", source, search.id,
                  strchr(search.id, '.') ? " (an id has no title or extension)" : "");
    if (search.undecoded_count > 0)
        warn_user("references may be missed, for objects without fields: %zu (is a type database "
                  "missing? see their cores' info.json)",
                  search.undecoded_count);
    relations_free(&search.relations);
    arena_free(&search.texts);
    free(search.subjects);
    free(search.uses);
    return is_found ? EXIT_OK : EXIT_FINDING;
}
