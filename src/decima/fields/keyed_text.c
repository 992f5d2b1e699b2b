#include "decima/fields/keyed_text.h"

#include "base/bounds.h"
#include "base/hash.h"
#include "base/memory.h"
#include "decima/fields/elements.h"

bool keyed_text_is_in_group(const struct core *core, const struct group *group)
{
    return core->generation != GENERATION_FRAMES && core->choice.file_name && group->type &&
           group->count > 0 && group_is(group, KEYED_TEXT_CLASS);
}

bool core_has_keyed_text(const struct core *core)
{
    for (size_t i = 0; i < core->group_count; i++) {
        if (keyed_text_is_in_group(core, &core->groups[i]))
            return true;
    }
    return false;
}

static bool read_object(struct keyed_text *table, struct decoder *decoder,
                        const struct object *object, struct error *error)
{
    for (struct elements entries = elements_of(decoder, object, "Entries");
         elements_next(&entries);) {
        if (table->count == MAX_ENTRY_COUNT || table->arena.footprint > MAX_VIEW_SIZE)
            return format_error(error, object->offset,
                                "the text passes the limit of %zu entries or %zu MiB",
                                MAX_ENTRY_COUNT, MAX_VIEW_SIZE / MIB);
        if (!ARRAY_RESERVE(table->entries, table->capacity, table->count + 1))
            return error_no_memory(error);
        struct keyed_entry *entry = &table->entries[table->count++];
        entry->key = arena_copy_bytes(&table->arena, element_text(&entries, "InGameID"));
        entry->text = arena_copy_bytes(&table->arena, element_text(&entries, "Localized"));
    }
    return true;
}

static const struct keyed_entry *find(const struct keyed_text *table, struct bytes key,
                                      struct hash_probe *probe)
{
    *probe = hash_index_probe(&table->index, hash_bytes(0, key));
    for (uint32_t number; hash_probe_next(probe, &number);) {
        if (bytes_equal(table->entries[number].key, key))
            return &table->entries[number];
    }
    return NULL;
}

bool keyed_text_read(struct keyed_text *table, struct decoder *decoder, struct error *error)
{
    const struct core *core = decoder->core;
    for (const struct group *group = core->groups; group < groups_end(core); group++) {
        for (size_t i = 0; keyed_text_is_in_group(core, group) && i < group->count; i++) {
            if (!read_object(table, decoder, group_object(core, group, i), error))
                return false;
        }
    }
    if (!hash_index_reset(&table->index, table->count))
        return error_no_memory(error);
    for (uint32_t i = 0; i < table->count; i++) {
        struct hash_probe probe;
        if (!find(table, table->entries[i].key, &probe))
            hash_probe_insert(&probe, i);
    }
    return true;
}

void keyed_text_free(struct keyed_text *table)
{
    free(table->entries);
    hash_index_free(&table->index);
    arena_free(&table->arena);
}

struct bytes keyed_text_find(const struct keyed_text *table, struct bytes key)
{
    const struct keyed_entry *entry = find(table, key, &(struct hash_probe){0});
    return entry ? entry->text : bytes_of("", 0);
}
