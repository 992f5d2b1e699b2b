/* Two walks: one finds what has the id, and the other lists the references of everything. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"
#include "text/path.h"
#include "tool/command.h"
#include "tool/refs/relations.h"
#include "tool/tree_files.h"
#include "tool/walk.h"

/* An object or a resource, or one of its references. */
struct mention {
    struct corefs_reference names;
    struct bytes container; /* the path in the tree of the container that it was found in */
    bool has_any_path;      /* the game's path for that container is not known */
    bool is_found;          /* for a reference: its target is in the tree */
};

struct refs_search {
    const char *id;
    pthread_mutex_t lock;
    struct arena texts;
    struct mention *mentions; /* whatever has the id, and what that refers to */
    size_t count, capacity;
    struct relations relations;
    size_t undecoded_count; /* of objects, whose references cannot be seen */
};

/* One call of corefs_references. */
struct refs_visit {
    struct refs_search *search;
    const char *path;
    struct mention current;
};

static bool is_same_name(const char *first, const char *second)
{
    return first[0] != '\0' && strcasecmp(first, second) == 0;
}

static bool leads_to(const struct mention *reference, const struct mention *target)
{
    const struct corefs_reference *names = &reference->names;
    if (!is_same_name(names->id, target->names.id) && !is_same_name(names->alias, target->names.id))
        return false;
    struct bytes file = bytes_of_string(names->file);
    if (file.size > 0) /* SOURCE may be the game's root, or lie above or below it */
        return target->has_any_path || path_ends_with(target->container, file) ||
               path_ends_with(file, target->container);
    return names->type[0] == '\0' || target->container.size == 0 ||
           (strcmp(names->type, target->names.type) == 0 &&
            bytes_equal(reference->container, target->container));
}

static const char *keep(struct refs_search *search, const void *text, size_t size)
{
    return allocated(arena_copy_text(&search->texts, text, size));
}

static void add_mention(struct refs_search *search, struct mention mention)
{
    const char **texts[] = {&mention.names.id, &mention.names.alias, &mention.names.type,
                            &mention.names.file};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = keep(search, *texts[i], strlen(*texts[i]));
    mention.container.data =
        (const uint8_t *)keep(search, mention.container.data, mention.container.size);
    need_memory(ARRAY_RESERVE(search->mentions, search->capacity, search->count + 1));
    search->mentions[search->count++] = mention;
}

static bool collect(void *argument, const struct corefs_reference *names)
{
    struct refs_visit *visit = argument;
    struct refs_search *search = visit->search;
    visit->current.names = *names;
    pthread_mutex_lock(&search->lock);
    if (names->is_self)
        relations_add(&search->relations, RELATION_AT, bytes_of_string(visit->path));
    add_mention(search, visit->current);
    pthread_mutex_unlock(&search->lock);
    return true;
}

static bool collect_if_named(void *argument, const struct corefs_reference *names)
{
    const struct refs_visit *visit = argument;
    return (!names->is_self || is_same_name(names->id, visit->search->id)) &&
           collect(argument, names);
}

/* Returns whether the node is an object that does not decode. */
static bool visit_references(struct refs_visit visit, const struct step *step, corefs_node node,
                             corefs_reference_visitor *visitor)
{
    visit.current.has_any_path = step->is_guessed;
    int result = corefs_references(step->tree, node, visitor, &visit);
    if (result != -ENODATA)
        succeeded(result, visit.path);
    return result == -ENODATA;
}

/* Gives the path in the tree of the file that `.by-id` leads to. */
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

static bool is_stored_file(const struct step *step)
{
    return step->origin.flags & COREFS_STORED && !step->origin.suffix &&
           step->entry->type == COREFS_FILE;
}

static struct refs_visit visit_of(struct refs_search *search, const struct step *step)
{
    return (struct refs_visit){
        search, step->path, {.container = bytes_of(step->path, step->container_length)}};
}

static enum walk_verdict locate(void *argument, const struct step *step)
{
    struct refs_search *search = argument;
    if (is_stored_file(step) && !(step->origin.flags & COREFS_HAS_ID))
        visit_references(visit_of(search, step), step, step->entry->node, collect_if_named);
    if (!step_is_container(step))
        return WALK_ON;
    char path[PATH_MAX];
    struct corefs_stat file;
    /* A resource is a stored file, and an object is its JSON. */
    bool is_archive = step->origin.flags & COREFS_ARCHIVE;
    if (follow_id(step, search->id, is_archive ? "" : ".json", path) &&
        succeeded(corefs_resolve(step->tree, path, &file), path))
        visit_references(
            (struct refs_visit){search, path, {.container = bytes_of_string(step->path)}}, step,
            file.node, collect);
    return is_archive ? WALK_ON : WALK_PAST;
}

static bool relate(void *argument, const struct corefs_reference *names)
{
    struct refs_visit *visit = argument;
    struct refs_search *search = visit->search;
    visit->current.names = *names;
    for (struct mention *known = search->mentions; known < search->mentions + search->count;
         known++) {
        if (known->names.is_self == names->is_self ||
            !(names->is_self ? leads_to(known, &visit->current) : leads_to(&visit->current, known)))
            continue;
        pthread_mutex_lock(&search->lock);
        known->is_found = true;
        relations_add(&search->relations, names->is_self ? RELATION_USES : RELATION_USED_BY,
                      bytes_of_string(visit->path));
        pthread_mutex_unlock(&search->lock);
    }
    return true;
}

static enum walk_verdict examine(void *argument, const struct step *step)
{
    struct refs_search *search = argument;
    if ((step->origin.role == COREFS_ROLE_OBJECT || is_stored_file(step)) &&
        visit_references(visit_of(search, step), step, step->entry->node, relate)) {
        pthread_mutex_lock(&search->lock);
        search->undecoded_count++;
        pthread_mutex_unlock(&search->lock);
    }
    return WALK_ON;
}

static void note_missing(struct refs_search *search, const struct corefs_reference *names)
{
    SCOPED(buffer_free) struct buffer name = buffer_empty(SIZE_MAX);
    if (names->file[0] != '\0')
        buffer_printf(&name, "%s: ", names->file);
    buffer_append_string(&name, names->alias[0] != '\0' ? names->alias : names->id);
    need_memory(!name.failed);
    relations_add(&search->relations, RELATION_MISSING, buffer_bytes(&name));
}

static void find_relations(struct refs_search *search, struct corefs *tree)
{
    walk_tree(tree, &(struct walker){.visit = locate, .argument = search, .guesses_folders = true});
    /* Search for uses even so: a mod may refer to an id that only its game has. */
    if (search->count == 0)
        add_mention(search, (struct mention){{true, search->id, "", "", ""},
                                             bytes_of("", 0),
                                             .has_any_path = true});
    walk_tree(tree,
              &(struct walker){.visit = examine, .argument = search, .guesses_folders = true});
    for (size_t i = 0; i < search->count; i++) {
        if (!search->mentions[i].names.is_self && !search->mentions[i].is_found)
            note_missing(search, &search->mentions[i].names);
    }
}

enum exit_status run_refs(const struct invocation *invocation)
{
    const char *source = invocation->operands[0];
    struct corefs *tree =
        open_tree(invocation, source, &(struct tree_needs){.forced_options = {"views=raw:json"}});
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
    free(search.mentions);
    return is_found ? EXIT_OK : EXIT_FINDING;
}
