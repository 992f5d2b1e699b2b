/*
 * The sources, little-endian:
 *
 *     NAME.idx        u32 magic, u32 count; each a u32 length, the path, 32 more bytes
 *     prefetch list   a core of one object: 12 bytes of frame, UUID, u32 count;
 *                     each a u32 length, a checksum unless that is 0, the path without .core
 *     data= lists     see path_list.h
 */
#include "decima/archives/pack_names.h"

#include <limits.h>
#include <stdio.h>
#include <strings.h>

#include "base/memory.h"
#include "base/murmur3.h"
#include "base/text.h"
#include "decima/archives/pack_order.h"
#include "decima/archives/path_list.h"
#include "decima/location.h"
#include "stream/stream_cursor.h"

#define PREFETCH_LIST "prefetch/fullgame.prefetch.core"
#define CORE_SUFFIX ".core"

enum {
    INDEX_MAGIC = 0x10203040,
    INDEX_ENTRY_REST = 32,
    PREFETCH_COUNT_OFFSET = 28,
    CHECKSUM_SIZE = 4,
    MOST_PREFETCHED_PATHS = 1 << 20, /* the games have up to about half of this */
};

/* Lists of cores leave out the streams, which are mostly named after their cores. */
static const char *const guessed_suffixes[] = {
    CORE_SUFFIX,        ".core.stream",   ".english.stream",  ".french.stream",
    ".spanish.stream",  ".german.stream", ".italian.stream",  ".portugese.stream",
    ".russian.stream",  ".polish.stream", ".japanese.stream", ".latamsp.stream",
    ".latampor.stream", ".arabic.stream",
};

/* The terminator is hashed too. */
static uint64_t finish_hash(struct murmur3 stem, const char *suffix)
{
    murmur3_add(&stem, bytes_of(suffix, strlen(suffix) + 1));
    struct murmur3_digest digest = murmur3_finish(&stem);
    return load_u64(digest.bytes, ORDER_LITTLE);
}

uint64_t pack_hash_of_path(const char *path)
{
    return finish_hash(murmur3_start(), path);
}

static void offer(struct pack_names *names, struct bytes stem, const char *const *suffixes,
                  size_t count)
{
    stem = without_prefix(without_prefix(path_of_location(stem), "./"), "/");
    struct murmur3 state = murmur3_start();
    murmur3_add(&state, stem);
    for (size_t i = 0; i < count; i++) {
        uint32_t file = pack_set_find(names->set, finish_hash(state, suffixes[i]));
        if (file == NO_FILE || names->paths[file])
            continue;
        char *path = arena_new(&names->arena, stem.size + strlen(suffixes[i]) + 1, 1);
        if (!path)
            return;
        stpcpy(mempcpy(path, stem.data, stem.size), suffixes[i]);
        names->paths[file] = path;
        names->unnamed--;
    }
}

static void offer_path(struct pack_names *names, struct bytes path)
{
    offer(names, path, (const char *const[]){""}, 1);
}

static void offer_core(struct pack_names *names, struct bytes stem)
{
    offer(names, stem, guessed_suffixes, COUNT_OF(guessed_suffixes));
}

static struct bytes read_path(struct cursor *in, size_t checksum_size)
{
    uint32_t length = cursor_u32(in);
    if (length >= PATH_MAX)
        cursor_fail(in, "a path cannot have %u bytes", length);
    cursor_skip(in, length > 0 ? checksum_size : 0);
    return cursor_bytes(in, length);
}

static void parse_index(struct pack_names *names, struct cursor *in)
{
    if (cursor_u32(in) != INDEX_MAGIC)
        cursor_fail(in, "it does not start like an index of a pack");
    size_t count = cursor_count(in, cursor_u32(in), sizeof(uint32_t) + INDEX_ENTRY_REST, "paths");
    for (size_t i = 0; i < count && cursor_ok(in); i++) {
        offer_path(names, read_path(in, 0));
        cursor_skip(in, INDEX_ENTRY_REST);
    }
}

static void parse_prefetch_list(struct pack_names *names, struct cursor *in)
{
    cursor_seek(in, PREFETCH_COUNT_OFFSET);
    size_t count = cursor_count(in, cursor_u32(in), sizeof(uint32_t), "paths");
    if (count > MOST_PREFETCHED_PATHS)
        cursor_fail(in, "%zu paths pass the limit of %d", count, MOST_PREFETCHED_PATHS);
    for (size_t i = 0; i < count && cursor_ok(in) && names->unnamed > 0; i++)
        offer_core(names, read_path(in, CHECKSUM_SIZE));
}

/* Releases `source`, which is NULL if it did not open. */
static void take_names(struct pack_names *names, struct stream *source,
                       void (*parse)(struct pack_names *, struct cursor *), struct error *fault)
{
    if (!source)
        return;
    struct stream_cursor window;
    parse(names, stream_cursor_open(&window, source, ORDER_LITTLE, fault));
    stream_cursor_close(&window);
    stream_release(source);
}

static void report(const struct pack_names *names, const char *source, struct error *fault)
{
    if (error_is_damage(fault)) {
        error_prefix(fault, "names from %s: ", source);
        catalog_add_fault(names->container->catalog, fault);
    }
}

static void use_index(struct pack_names *names, const char *pack_name)
{
    if (!text_ends_with(pack_name, PACK_SUFFIX))
        return;
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s.idx", (int)(strlen(pack_name) - strlen(PACK_SUFFIX)),
             pack_name);
    struct error fault = {0};
    take_names(names, context_open(names->container->context, FIND_BESIDE, name, &fault),
               parse_index, &fault);
    report(names, name, &fault);
}

static void use_lists(struct pack_names *names, bool guesses)
{
    struct context *context = names->container->context;
    struct knowledge list;
    for (size_t i = 0; names->unnamed > 0 && context_knowledge(context, &pack_path_lists, i, &list);
         i++) {
        for (const char *path = list.value; path && *path != '\0' && names->unnamed > 0;) {
            size_t length = strlen(path);
            if (!guesses)
                offer_path(names, bytes_of(path, length));
            else if (text_ends_with(path, CORE_SUFFIX))
                offer_core(names, bytes_of(path, length - strlen(CORE_SUFFIX)));
            path += length + 1;
        }
    }
}

static void use_prefetch_list(struct pack_names *names, const struct pack_files *files)
{
    uint64_t hash = pack_hash_of_path(PREFETCH_LIST);
    size_t number = files->count;
    while (number > 0 && files->items[number - 1].hash != hash)
        number--;
    if (number == 0 || names->unnamed == 0)
        return;
    const struct pack_file *list = &files->items[number - 1];
    struct error fault = {0};
    take_names(names, pack_file_open(list, &fault), parse_prefetch_list, &fault);
    /* A pack that cannot be read says why by itself. */
    if (fault.code != 0 && pack_data_check(list->data, &(struct error){0}))
        report(names, "the prefetch list", &fault);
}

static void use_neighbour(struct pack_names *names, const char *name)
{
    struct container *container = names->container;
    if (names->unnamed == 0 || strcasecmp(name, container->name) == 0)
        return;
    struct error ignored = {0}; /* its own folder tells */
    struct pack_files files = {0};
    struct stream *stored = context_open(container->context, FIND_BESIDE, name, &ignored);
    struct pack_data *data =
        stored ? pack_read(container->context, stored, &files, &ignored) : NULL;
    use_prefetch_list(names, &files);
    pack_data_free(data);
    free(files.items);
    stream_release(stored);
}

/* One list names the whole game. It is in the first pack, and again in the patch. */
static void use_neighbours(struct pack_names *names)
{
    static const char *const stems[] = {"patch", "initial"};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%s" PACK_SUFFIX, stems[i]);
        use_neighbour(names, name);
        pack_name_hide(stems[i], name);
        use_neighbour(names, name);
    }
}

bool pack_names_find(struct pack_names *names, const struct pack_set *set,
                     struct container *container, struct error *error)
{
    *names = (struct pack_names){memory_zeroed(set->files.count, sizeof *names->paths),
                                 set->files.count, set, container};
    if (!names->paths)
        return error_no_memory(error);
    /* From the cheapest source to the dearest, for as long as a file has no name. */
    offer_path(names, bytes_of_string(PREFETCH_LIST));
    use_index(names, container->name);
    for (size_t i = 0; i < container->part_count; i++)
        use_index(names, container->parts[i]);
    use_lists(names, false);
    use_prefetch_list(names, &set->files);
    use_neighbours(names);
    use_lists(names, true);
    return true;
}

void pack_names_free(struct pack_names *names)
{
    free(names->paths);
    arena_free(&names->arena);
}
