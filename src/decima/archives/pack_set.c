#include "decima/archives/pack_set.h"

#include "base/hash.h"
#include "base/memory.h"

static int compare_files(const void *a, const void *b)
{
    const struct pack_file *first = a;
    const struct pack_file *second = b;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    if (first->size != second->size)
        return first->size < second->size ? -1 : 1;
    return (first->hash > second->hash) - (first->hash < second->hash);
}

const struct pack_data *pack_set_add(struct pack_set *set, struct context *context,
                                     struct stream *stored, struct error *error)
{
    if (!ARRAY_RESERVE(set->packs, set->capacity, set->count + 1)) {
        error_no_memory(error);
        return NULL;
    }
    struct pack_data *data = pack_read(context, stored, &set->files, error);
    if (data)
        set->packs[set->count++] = data;
    return data;
}

uint32_t pack_set_find(const struct pack_set *set, uint64_t hash)
{
    struct hash_probe probe = hash_index_probe(&set->index, hash_pair(hash, 0));
    for (uint32_t number; hash_probe_next(&probe, &number);) {
        if (set->files.items[number].hash == hash)
            return number;
    }
    return NO_FILE;
}

/* Indexes the last file with each hash, and takes the data from the others. */
static bool index_files(struct pack_set *set)
{
    if (!hash_index_reset(&set->index, set->files.count))
        return false;
    for (size_t i = set->files.count; i-- > 0;) {
        struct pack_file *file = &set->files.items[i];
        if (pack_set_find(set, file->hash) == NO_FILE)
            hash_index_add(&set->index, hash_pair(file->hash, 0), (uint32_t)i);
        else
            file->data = NULL;
    }
    return true;
}

static void drop_overridden(struct pack_files *files)
{
    size_t count = files->count;
    files->count = 0;
    for (size_t i = 0; i < count; i++) {
        if (files->items[i].data)
            files->items[files->count++] = files->items[i];
    }
}

/* So that whoever reads a folder in its listed order meets each chunk once. */
static void sort_each_pack(struct pack_files *files)
{
    for (size_t first = 0, end = 0; first < files->count; first = end) {
        while (end < files->count && files->items[end].data == files->items[first].data)
            end++;
        qsort(files->items + first, end - first, sizeof *files->items, compare_files);
    }
}

bool pack_set_finish(struct pack_set *set, struct error *error)
{
    if (!index_files(set))
        return error_no_memory(error);
    drop_overridden(&set->files);
    sort_each_pack(&set->files);
    return index_files(set) || error_no_memory(error);
}

size_t pack_set_footprint(const struct pack_set *set)
{
    size_t size =
        set->files.capacity * sizeof *set->files.items + hash_index_footprint(&set->index);
    for (size_t i = 0; i < set->count; i++)
        size += pack_data_footprint(set->packs[i]);
    return size;
}

void pack_set_free(struct pack_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        pack_data_free(set->packs[i]);
    free(set->packs);
    free(set->files.items);
    hash_index_free(&set->index);
}
