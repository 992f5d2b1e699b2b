#include "tree/source/snapshot_diff.h"

#include <stdio.h>

#include "base/memory.h"
#include "tree/catalog/build.h"
#include "tree/identify.h"

struct listed_snapshot {
    const struct snapshot *snapshot;
    struct catalog catalog;
};

static const struct source *entry_at(const struct listed_snapshot *side, row_id row)
{
    return row == NO_ROW ? NULL : side->snapshot->entries[side->catalog.rows[row].item];
}

static void add_differing(struct snapshot_diff *diff, const struct listed_snapshot *from,
                          const struct listed_snapshot *to)
{
    for (row_id row = 1; row < from->catalog.row_count; row++) {
        char storage[NAME_SIZE];
        struct bytes name = row_name(&from->catalog, row, storage);
        const struct source *entry = entry_at(from, row);
        const struct source *other = entry_at(to, rows_find(&to->catalog, ROOT_ROW, name, false));
        if (entry == other)
            continue;
        string_set_add(&diff->names, name);
        /* A renewal alone must not spread, or two files that use each other would renew forever. */
        if (!other || other->stamp != entry->stamp || entry->mods_changed ||
            !(other->needs_renewal || entry->needs_renewal))
            string_set_add(&diff->altered, name);
    }
}

static bool has_same_entries(const struct snapshot *a, const struct snapshot *b)
{
    return bytes_equal(bytes_of(a->entries, a->count * sizeof *a->entries),
                       bytes_of(b->entries, b->count * sizeof *b->entries));
}

struct snapshot_diff *snapshot_diff_new(const struct snapshot *before, const struct snapshot *after,
                                        struct error *error)
{
    int outer = transient_watch();
    struct snapshot_diff *diff = memory_zeroed(1, sizeof *diff);
    struct listed_snapshot old = {.snapshot = before};
    struct listed_snapshot new = {.snapshot = after};
    if (diff && !has_same_entries(before, after) && snapshot_catalog(before, &old.catalog, error) &&
        snapshot_catalog(after, &new.catalog, error)) {
        add_differing(diff, &old, &new);
        add_differing(diff, &new, &old);
    }
    catalog_free(&old.catalog);
    catalog_free(&new.catalog);
    if (!transient_seen(outer, error))
        return diff;
    snapshot_diff_free(diff);
    return NULL;
}

static bool is_first_use(const struct view *view)
{
    for (size_t i = 0; reader_at(i); i++) {
        for (const struct view *other = reader_at(i)->views; other && other->suffix; other++) {
            if (strcmp(other->suffix, view->suffix) == 0)
                return other == view;
        }
    }
    return false;
}

static void announce_suffix(const struct snapshot_diff *diff, const struct corefs_server *server,
                            const char *suffix)
{
    for (size_t i = 0; i < diff->names.count; i++) {
        char name[NAME_SIZE];
        const char *stem = (const char *)diff->names.strings[i].data;
        if (snprintf(name, sizeof name, "%s%s", stem, suffix) < NAME_SIZE)
            server->name_changed(server->argument, diff->folder, name);
    }
}

void snapshot_diff_announce(const struct snapshot_diff *diff, const struct corefs_server *server)
{
    if (server->name_changed) {
        announce_suffix(diff, server, "");
        for (size_t i = 0; reader_at(i); i++) {
            for (const struct view *view = reader_at(i)->views; view && view->suffix; view++) {
                if (is_first_use(view))
                    announce_suffix(diff, server, view->suffix);
            }
        }
    }
    if (server->node_changed)
        server->node_changed(server->argument, diff->folder);
}

void snapshot_diff_free(struct snapshot_diff *diff)
{
    if (!diff)
        return;
    string_set_free(&diff->names);
    string_set_free(&diff->altered);
    free(diff);
}
