#include "tool/extract/flat_names.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"
#include "base/utf8.h"
#include "tool/output.h"

enum {
    NUMBER_ROOM = sizeof "~4294967295",
};

void flat_names_add(struct flat_names *flat, const char *path)
{
    pthread_mutex_lock(&flat->lock);
    need_memory(string_set_add(&flat->paths, bytes_of_string(path)) != STRING_SET_NONE);
    pthread_mutex_unlock(&flat->lock);
}

static const char *path_at(const struct flat_names *flat, uint32_t number)
{
    return (const char *)flat->paths.strings[number].data;
}

static int compare_own_names(const struct flat_names *flat, uint32_t a, uint32_t b)
{
    return strcasecmp(basename(path_at(flat, a)), basename(path_at(flat, b)));
}

static int compare_paths(const void *a, const void *b, void *flat)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    int order = compare_own_names(flat, first, second);
    return order != 0 ? order : strcmp(path_at(flat, first), path_at(flat, second));
}

/* False if the name was taken already. */
static bool claim(struct string_set *taken, const char *name)
{
    char lower[NAME_MAX + 1];
    size_t count = taken->count;
    uint32_t number = string_set_add(taken, ascii_copy_lower(lower, bytes_of_string(name)));
    need_memory(number != STRING_SET_NONE);
    return number == count;
}

/* A long path loses its start. */
static const char *name_by_path(struct flat_names *flat, struct string_set *taken, const char *path)
{
    size_t length = strlen(path);
    const char *start = path + length - MIN(length, NAME_MAX - NUMBER_ROOM);
    while (start > path && utf8_is_continuation((uint8_t)*start))
        start++;
    const char *extension = strrchr(basename(start), '.');
    extension = extension ? extension : path + length;
    char name[NAME_MAX + 1];
    snprintf(name, sizeof name, "%s", start);
    for (char *slash = name; (slash = strchr(slash, '/'));)
        *slash = '_';
    size_t stem_length = (size_t)(extension - start);
    for (unsigned number = 2; !claim(taken, name); number++)
        snprintf(name + stem_length, sizeof name - stem_length, "~%u%s", number, extension);
    return allocated(arena_copy_string(&flat->arena, name));
}

void flat_names_assign(struct flat_names *flat)
{
    size_t count = flat->paths.count;
    SCOPED_FREE uint32_t *order = allocated(memory_zeroed(count, sizeof *order));
    flat->names = allocated(memory_zeroed(count, sizeof *flat->names));
    for (uint32_t i = 0; i < count; i++)
        order[i] = i;
    qsort_r(order, count, sizeof *order, compare_paths, flat);

    SCOPED(string_set_free) struct string_set taken = {0};
    for (size_t i = 0; i < count; i++) {
        const char *name = basename(path_at(flat, order[i]));
        if ((i == 0 || compare_own_names(flat, order[i - 1], order[i]) != 0) &&
            (i + 1 == count || compare_own_names(flat, order[i], order[i + 1]) != 0) &&
            claim(&taken, name))
            flat->names[order[i]] = name;
    }
    for (size_t i = 0; i < count; i++) {
        if (!flat->names[order[i]])
            flat->names[order[i]] = name_by_path(flat, &taken, path_at(flat, order[i]));
    }
}

const char *flat_names_find(const struct flat_names *flat, const char *path)
{
    uint32_t number = string_set_find(&flat->paths, bytes_of_string(path));
    return number != STRING_SET_NONE ? flat->names[number] : NULL;
}

void flat_names_free(struct flat_names *flat)
{
    string_set_free(&flat->paths);
    free(flat->names);
    arena_free(&flat->arena);
}
