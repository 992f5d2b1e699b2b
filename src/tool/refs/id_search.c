#include "tool/refs/id_search.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"
#include "text/path.h"
#include "tool/output.h"
#include "tool/tree_files.h"

/* An object or a resource, or one of its references. */
struct mention {
    struct corefs_reference names;
    struct bytes container; /* the path in the tree of the container that it was found in */
    bool has_any_path;      /* the game's path for that container is not known */
    bool is_in_base;        /* for a reference: its target is only there */
    bool is_found;          /* for a reference: its target is in the tree */
};

struct id_search {
    const char *id;
    struct relations *relations;
    pthread_mutex_t lock;
    struct arena texts;
    struct mention *mentions; /* whatever has the id, and what that refers to; sorted by id later */
    size_t count, capacity;
};

/* One call of corefs_references. */
struct id_visit {
    struct id_search *search;
    const char *path;
    struct mention current;
};

struct id_search *id_search_new(const char *id, struct relations *relations)
{
    struct id_search *search = allocated(memory_new(sizeof *search));
    *search = (struct id_search){id, relations, PTHREAD_MUTEX_INITIALIZER};
    return search;
}

static const char *keep(struct id_search *search, const void *text, size_t size)
{
    return allocated(arena_copy_text(&search->texts, text, size));
}

static void add_mention(struct id_search *search, struct mention mention)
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
    struct id_visit *visit = argument;
    struct id_search *search = visit->search;
    if (names->kind != COREFS_BY_ID)
        return false;
    visit->current.names = *names;
    pthread_mutex_lock(&search->lock);
    if (names->is_self)
        relations_add(search->relations, RELATION_AT, bytes_of_string(visit->path));
    add_mention(search, visit->current);
    pthread_mutex_unlock(&search->lock);
    return true;
}

static bool collect_if_named(void *argument, const struct corefs_reference *names)
{
    const struct id_visit *visit = argument;
    return (!names->is_self || strcasecmp(names->id, visit->search->id) == 0) &&
           collect(argument, names);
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

static struct mention mention_at(const struct step *step)
{
    return (struct mention){.container = bytes_of(step->path, step->container_length),
                            .has_any_path = step->is_guessed};
}

void id_search_locate(struct id_search *search, const struct step *step)
{
    /* The second walk meets these again, and reports their errors. */
    struct id_visit visit = {search, step->path, mention_at(step)};
    if (step_is_stored_file(step) && !(step->origin.flags & COREFS_HAS_ID))
        corefs_references(step->tree, step->entry->node, collect_if_named, &visit);
    char path[PATH_MAX];
    struct corefs_stat file;
    /* A resource is a stored file, and an object is its JSON. */
    const char *suffix = step->origin.flags & COREFS_ARCHIVE ? "" : ".json";
    if (step_is_container(step) && follow_id(step, search->id, suffix, path) &&
        succeeded(corefs_resolve(step->tree, path, &file), path)) {
        visit.path = path;
        visit.current.container = bytes_of_string(step->path);
        corefs_references(step->tree, file.node, collect, &visit);
    }
}

static int compare_ids(const void *a, const void *b)
{
    return strcasecmp(((const struct mention *)a)->names.id, ((const struct mention *)b)->names.id);
}

void id_search_prepare(struct id_search *search)
{
    /* Search for users even so: a mod may refer to an id that only its game has. */
    if (search->count == 0)
        add_mention(search, (struct mention){{true, search->id, "", "", ""},
                                             bytes_of("", 0),
                                             .has_any_path = true});
    qsort(search->mentions, search->count, sizeof *search->mentions, compare_ids);
}

/* They have the same id. */
static bool leads_to(const struct mention *reference, const struct mention *target)
{
    const struct corefs_reference *names = &reference->names;
    struct bytes file = bytes_of_string(names->file);
    if (file.size > 0) /* SOURCE may be the game's root, or lie above or below it */
        return target->has_any_path || path_ends_with(target->container, file) ||
               path_ends_with(file, target->container);
    return names->type[0] == '\0' || target->container.size == 0 ||
           (strcmp(names->type, target->names.type) == 0 &&
            bytes_equal(reference->container, target->container));
}

void id_search_relate(struct id_search *search, const struct step *step,
                      const struct corefs_reference *names)
{
    struct mention current = mention_at(step);
    current.names = *names;
    struct mention *end = search->mentions + search->count;
    struct mention *known =
        bsearch(&current, search->mentions, search->count, sizeof current, compare_ids);
    if (!known || names->id[0] == '\0')
        return;
    while (known > search->mentions && compare_ids(known - 1, &current) == 0)
        known--;
    for (; known < end && compare_ids(known, &current) == 0; known++) {
        if (known->names.is_self == names->is_self ||
            !(names->is_self ? leads_to(known, &current) : leads_to(&current, known)))
            continue;
        pthread_mutex_lock(&search->lock);
        known->is_found = true;
        relations_add(search->relations, names->is_self ? RELATION_USES : RELATION_USED_BY,
                      bytes_of_string(step->path));
        pthread_mutex_unlock(&search->lock);
    }
}

/* Unlike an object, a resource is named by its id alone. */
static bool is_lacking_resource(const struct mention *mention)
{
    const struct corefs_reference *names = &mention->names;
    return !names->is_self && !mention->is_found && names->file[0] == '\0' &&
           names->type[0] == '\0';
}

bool id_search_lacks_resources(const struct id_search *search)
{
    for (size_t i = 0; i < search->count; i++) {
        if (is_lacking_resource(&search->mentions[i]))
            return true;
    }
    return false;
}

static void note_in_base(struct id_search *search, struct mention *mention, const char *path)
{
    pthread_mutex_lock(&search->lock);
    mention->is_in_base = true;
    relations_add(search->relations, RELATION_IN_BASE, bytes_of_string(path));
    pthread_mutex_unlock(&search->lock);
}

static bool note_if_lacking(void *argument, const struct corefs_reference *self)
{
    const struct id_visit *visit = argument;
    struct id_search *search = visit->search;
    for (size_t i = 0; i < search->count && self->kind == COREFS_BY_ID; i++) {
        struct mention *mention = &search->mentions[i];
        if (is_lacking_resource(mention) && strcasecmp(mention->names.id, self->id) == 0)
            note_in_base(search, mention, visit->path);
    }
    return false;
}

void id_search_locate_in_base(struct id_search *search, const struct step *step)
{
    if (step_is_stored_file(step))
        corefs_references(step->tree, step->entry->node, note_if_lacking,
                          &(struct id_visit){search, step->path});
    bool is_archive = step_is_container(step) && step->origin.flags & COREFS_ARCHIVE;
    for (size_t i = 0; i < search->count && is_archive; i++) {
        char path[PATH_MAX];
        struct mention *mention = &search->mentions[i];
        if (is_lacking_resource(mention) && follow_id(step, mention->names.id, "", path))
            note_in_base(search, mention, path);
    }
}

void id_search_finish(struct id_search *search)
{
    for (size_t i = 0; i < search->count; i++) {
        const struct mention *mention = &search->mentions[i];
        if (!mention->names.is_self && !mention->is_found && !mention->is_in_base)
            relations_add_missing(search->relations, &mention->names);
    }
    arena_free(&search->texts);
    free(search->mentions);
    free(search);
}
