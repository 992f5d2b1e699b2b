#include "tool/conflicts/edits.h"

#include <stdio.h>

#include "base/memory.h"
#include "tool/diff/mod_diff.h"
#include "tool/diff/placement.h"
#include "tool/tree_files.h"
#include "tree/identify.h"
#include "tree/mods/game_path.h"
#include "tree/mods/match.h"

struct collector {
    struct edits *edits;
    const struct mod_source *mod;
    corefs_node top;
    bool has_members, has_unbuilt_files;

    /* The file that is being compared. */
    uint32_t file; /* or NO_KEY */
    corefs_node node;
    const char *member; /* with edits_add_members: its path in `file`, from the slash; else "" */
    size_t path_length;
};

static const char *keep_string(struct edits *edits, const char *text)
{
    return text ? allocated(arena_copy_string(&edits->arena, text)) : NULL;
}

static struct bytes keep_bytes(struct edits *edits, struct bytes bytes)
{
    if (bytes.size == 0)
        return bytes;
    return bytes_of(allocated(arena_copy_text(&edits->arena, bytes.data, bytes.size)), bytes.size);
}

static void add_edit(struct edits *edits, const struct edit *edit)
{
    need_memory(ARRAY_RESERVE(edits->all, edits->capacity, edits->count + 1));
    edits->all[edits->count++] = *edit;
}

/* Where it would be in the game, or NULL if it lies outside the mod's root. */
static const char *path_of_new_file(const struct mod_file *file)
{
    if (mod_file_is_member(file))
        return file->in_game;
    return file->merged_by ? file->path : file->place;
}

/* Mods all have files such as manifest.json, but the game does not load those. */
static bool is_loaded(const struct mod_file *file)
{
    return mod_file_has_game_format(file) || mod_file_is_member(file) || file->merged_by ||
           (file->place && strchr(game_path_after_romfs(file->place), '/'));
}

static bool enter_file(struct collector *collector, const struct compared_file *compared,
                       uint32_t file, const char *member)
{
    collector->file = file;
    collector->node = compared->file->node;
    collector->member = member;
    collector->path_length = compared->path_length;
    if (file != NO_KEY)
        add_edit(collector->edits, &(struct edit){collector->mod->number, file, NO_KEY});
    return file != NO_KEY;
}

static uint32_t add_file(struct edits *edits, const char *name, const char *path)
{
    char key[PATH_MAX];
    size_t known = edits->files.count;
    need_memory(ARRAY_RESERVE(edits->file_paths, edits->file_capacity, known + 1));
    uint32_t number = string_set_add(&edits->files, game_path_key(name, key));
    need_memory(number != STRING_SET_NONE);
    if (number == known)
        edits->file_paths[known] =
            allocated(arena_copy_text(&edits->arena, path, name_length_unwrapped(path)));
    return number;
}

static bool begin_file(void *argument, const struct compared_file *compared)
{
    struct collector *collector = argument;
    const struct mod_file *file = compared->file;
    const struct original *original = compared->original;
    const char *path = original->path;
    const char *id = original->id;
    char guessed_id[NAME_SIZE];
    char folder[NAME_SIZE];
    if (original->node == 0 || original->is_companion) {
        id = match_guess_id(file, guessed_id, folder) ? guessed_id : NULL;
        bool is_unbuilt = file->merged_by && !id;
        collector->has_unbuilt_files |= is_unbuilt;
        path = is_loaded(file) && !is_unbuilt ? path_of_new_file(file) : NULL;
    }
    collector->has_members |= original->archive_length > 0;
    return enter_file(collector, compared,
                      path ? add_file(collector->edits, id ? id : path, path) : NO_KEY, "");
}

static bool begin_member(void *argument, const struct compared_file *compared)
{
    struct collector *collector = argument;
    const struct original *original = compared->original;
    char archive[PATH_MAX];
    char key[PATH_MAX];
    if (original->archive_length == 0)
        return enter_file(collector, compared, NO_KEY, "");
    snprintf(archive, sizeof archive, "%.*s", (int)original->archive_length, original->path);
    return enter_file(collector, compared,
                      string_set_find(&collector->edits->files, game_path_key(archive, key)),
                      original->path + original->archive_length);
}

static void hash_pieces(void *state, const struct iovec *pieces, int count)
{
    for (int i = 0; i < count; i++)
        murmur3_add(state, bytes_of(pieces[i].iov_base, pieces[i].iov_len));
}

/* Adds the bytes of the mod's file or container at `path`. */
static void hash_content(const struct collector *collector, const char *path, struct murmur3 *state)
{
    SCOPED_FREE char *names = allocated(memory_copy_string(path));
    struct corefs_stat stat = {.node = collector->top};
    int result = 0;
    for (char *rest = names; rest && result == 0;)
        result = corefs_lookup(collector->mod->side->tree, stat.node, strsep(&rest, "/"), &stat);
    if (result == 0 && stat.type == COREFS_FOLDER)
        result = corefs_lookup(collector->mod->side->tree, stat.node, ".raw", &stat);
    if (result == 0)
        result = file_stream(collector->mod->side->tree, stat.node, hash_pieces, state);
    if (result != 0) /* what cannot be read is the same as nothing else */
        murmur3_add(state, bytes_of(&collector->mod->number, sizeof collector->mod->number));
}

static struct murmur3_digest outcome_of(const struct collector *collector,
                                        const struct change *change, bool is_value)
{
    struct murmur3 state = murmur3_start();
    murmur3_add(&state, bytes_of_string(change->what));
    if (is_value) {
        murmur3_add(&state, bytes_of_string(change->new_type ? change->new_type : ""));
        murmur3_add(&state, change->new);
    } else if (strcmp(change->what, "removed") != 0) {
        hash_content(collector, change->path, &state);
    }
    return murmur3_finish(&state);
}

static bool hash_reference(void *state, const struct corefs_reference *reference)
{
    murmur3_add(state, bytes_of_string(reference->id));
    return true;
}

/* A package and a loose .meta spell references differently, so only the ids count. */
static void add_reference_edit(const struct collector *collector)
{
    struct edits *edits = collector->edits;
    char key[PATH_MAX + sizeof "\n$references"];
    snprintf(key, sizeof key, "%s\n$references", edits->files.strings[collector->file].data);
    struct murmur3 state = murmur3_start();
    corefs_references(collector->mod->side->tree, collector->node, hash_reference, &state);
    struct edit edit = {collector->mod->number, collector->file,
                        string_set_add(&edits->keys, bytes_of_string(key)),
                        .outcome = murmur3_finish(&state)};
    need_memory(edit.key != NO_KEY);
    add_edit(edits, &edit);
}

static void collect(void *argument, const struct change *change)
{
    struct collector *collector = argument;
    struct edits *edits = collector->edits;
    if (collector->file == NO_KEY || placement_is_size(change->path, change->field))
        return;
    if (placement_is_reference(change->field)) {
        add_reference_edit(collector);
        return;
    }
    char within[PATH_MAX];
    char folded[PATH_MAX];
    snprintf(within, sizeof within, "%s%s", collector->member,
             change->path + strnlen(change->path, collector->path_length));
    game_path_key(within, folded);
    SCOPED(buffer_free) struct buffer text = buffer_empty(SIZE_MAX);
    buffer_printf(&text, "%s%s\n%s", edits->files.strings[collector->file].data, folded,
                  change->place ? change->place : "");
    struct edit edit = {
        .mod = collector->mod->number,
        .file = collector->file,
        .key = string_set_add(&edits->keys, buffer_bytes(&text)),
        .is_value = strcmp(change->what, "value") == 0,
    };
    edit.outcome = outcome_of(collector, change, edit.is_value);
    if (edit.is_value) {
        bool is_in_game = change->old.size > 0 && change->place && change->place[0] != '\0';
        buffer_rewind(&text, 0);
        buffer_printf(&text, "%s%s", edits->file_paths[collector->file], within);
        edit.path = keep_string(edits, buffer_string(&text));
        edit.field = keep_string(edits, is_in_game ? change->place : change->field);
        edit.label = keep_string(edits, change->label ? change->label : change->field);
        edit.old_type = keep_string(edits, change->old_type);
        edit.new_type = keep_string(edits, change->new_type);
        edit.old = keep_bytes(edits, change->old);
        edit.new = keep_bytes(edits, change->new);
    }
    need_memory(!text.failed && edit.key != NO_KEY);
    add_edit(edits, &edit);
}

static void compare_mod(struct collector *collector, bool only_members)
{
    const struct mod_source *mod = collector->mod;
    const struct side *side = mod->side;
    collector->top = side->top;
    if (!side->is_folder && side->top != COREFS_ROOT)
        succeeded(corefs_parent(side->tree, side->top, &collector->top), mod->name);
    SCOPED(tree_diff_free) struct tree_diff diff = tree_diff_of(mod->game->tree, side->tree, true);
    changes_begin(
        &diff.changes,
        &(struct changes_style){.wants_entities = true, .collect = collect, .argument = collector});
    mod_diff(&(struct mod_diff){&diff, mod->game->top, mod->name, side->inner,
                                only_members ? begin_member : begin_file, collector,
                                .wants_all = only_members, .is_quiet = only_members});
    changes_end(&diff.changes);
}

bool edits_add_mod(struct edits *edits, const struct mod_source *mod)
{
    struct collector collector = {edits, mod};
    compare_mod(&collector, false);
    if (collector.has_unbuilt_files)
        complain("%s: its JSON patches and other sources are not compared, since Simple Mod "
                 "Framework must build them; deploy it, and name the packages that this writes",
                 mod->name);
    return collector.has_members;
}

void edits_add_members(struct edits *edits, const struct mod_source *mod)
{
    compare_mod(&(struct collector){edits, mod}, true);
}

void edits_free(struct edits *edits)
{
    free(edits->all);
    string_set_free(&edits->files);
    free(edits->file_paths);
    string_set_free(&edits->keys);
    arena_free(&edits->arena);
}
