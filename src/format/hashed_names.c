#include "format/hashed_names.h"

#include "base/memory.h"
#include "format/formats.h"
#include "format/name_lists.h"

enum {
    MIN_HITS_OVER_CHANCE = 100,
};

struct hashed_name {
    uint32_t hash;
    size_t list_hits; /* how many names of its list fit */
    struct bytes name;
};

void hashed_names_add(struct hashed_names *names, uint32_t hash)
{
    if (ARRAY_RESERVE(names->all, names->capacity, names->count + 1))
        names->all[names->count++] = (struct hashed_name){hash};
}

static struct hashed_name *find(const struct hashed_names *names, uint32_t hash)
{
    if (!names->has_index)
        return NULL;
    uint32_t item = key_index_find(&names->index, KEY_COLUMN(names->all, hash), hash);
    return item == NO_ITEM ? NULL : &names->all[item];
}

static struct hashed_name *match(struct hashed_names *names, struct bytes name)
{
    if (!names->has_index && names->count > 0)
        names->has_index =
            key_index_build(&names->index, KEY_COLUMN(names->all, hash), names->count, FIRST_WINS);
    return find(names, names->hash(name));
}

void hashed_names_offer(struct hashed_names *names, struct bytes name)
{
    struct hashed_name *found = match(names, name);
    if (found && found->name.size == 0)
        found->name = arena_copy_bytes(&names->copies, name);
}

static void offer_list(struct hashed_names *names, const struct name_list *list)
{
    size_t hits = 0;
    for (size_t i = 0; i < name_list_count(list); i++)
        hits += match(names, name_list_at(list, i)) != NULL;
    double hits_by_chance = (double)name_list_count(list) * (double)names->count / UINT32_MAX;
    if ((double)hits <= MIN_HITS_OVER_CHANCE * hits_by_chance)
        return;
    for (size_t i = 0; i < name_list_count(list); i++) {
        struct hashed_name *found = match(names, name_list_at(list, i));
        if (found && found->list_hits < hits)
            *found = (struct hashed_name){found->hash, hits, name_list_at(list, i)};
    }
}

void hashed_names_offer_lists(struct hashed_names *names, struct context *context)
{
    struct loaded_data file;
    for (size_t i = 0; names->count > 0 && context_data_file(context, &crc_name_lists, i, &file);
         i++) {
        if (file.value)
            offer_list(names, file.value);
    }
}

bool hashed_names_has_any(const struct hashed_names *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (names->all[i].name.size > 0)
            return true;
    }
    return false;
}

struct bytes hashed_names_text(const struct hashed_names *names, uint32_t hash,
                               char storage[HASH_TEXT_SIZE])
{
    const struct hashed_name *found = find(names, hash);
    return found && found->name.size > 0 ? found->name
                                         : document_hash_text(hash, sizeof hash, storage);
}

void hashed_names_free(struct hashed_names *names)
{
    free(names->all);
    hash_index_free(&names->index);
    arena_free(&names->copies);
}
