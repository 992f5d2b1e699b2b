/*
 * This reads the source directly. The tree would stat every file of a folder, and read all the
 * tables of a container.
 */
#include "tree/data/game_guess.h"

#include <dirent.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "base/string_set.h"
#include "text/path.h"
#include "text/text.h"
#include "tree/identify.h"
#include "tree/source/folder.h"
#include "tree/state.h"

/* The limits of a quick guess. */
#define MAX_BYTES (2 * MIB)
enum {
    MAX_FOLDERS = 64,
    MAX_FILES = 32,
    MAX_ENTRIES_PER_FOLDER = 200,
    MAX_FILES_PER_FOLDER = 8,
    MAX_HITS_PER_FOLDER = 4, /* files that identify a game */
    MAX_SUBFOLDERS = 12,
    THOROUGH_FACTOR = 32,
};

struct sampler {
    const struct corefs *tree;
    unsigned factor;
    struct game_guess guess;
    struct string_set folders; /* found so far, in the order in which to visit them */
    size_t folders_left, files_left, bytes_left;
};

struct sampled_file {
    struct stream stream;
    int descriptor;
    size_t *bytes_left;
};

static bool read_sample(struct stream *stream, uint64_t offset, void *to, size_t size,
                        struct error *error)
{
    struct sampled_file *file = (struct sampled_file *)stream;
    bool is_allowed = size <= *file->bytes_left;
    *file->bytes_left -= MIN(size, *file->bytes_left);
    return (is_allowed && file_read_fully(file->descriptor, offset, to, size) == 0) ||
           format_error(error, offset, "it is not read");
}

static game_set games_of_content(struct sampler *sampler, const char *path,
                                 const struct reader *likely)
{
    static const struct stream_type type = {.read = read_sample};
    struct sampled_file file = {
        {.type = &type}, open(path, FILE_OPEN_FLAGS & ~O_NOFOLLOW), &sampler->bytes_left};
    if (file.descriptor < 0)
        return 0;
    struct stat status;
    if (fstat(file.descriptor, &status) == 0 && S_ISREG(status.st_mode))
        file.stream.size = (uint64_t)status.st_size;

    const struct reader *reader = NULL;
    if (file.stream.size > 0)
        reader = reader_for_stream(&file.stream, ROLE_WRAPPER | ROLE_CONTAINER | ROLE_DOCUMENT,
                                   likely, &(struct error){0});
    game_set games = reader ? reader->games : 0;
    if (reader && reader->guess_games)
        games = reader->guess_games(basename(path), &file.stream);
    close(file.descriptor);
    return games;
}

static bool holds_dictionaries(const char *folder)
{
    static const char *const names[] = {"Pack/ZsDic.pack.zs", "Pack/ZsDic.pack", "ZsDic.pack.zs",
                                        "ZsDic.pack", "romfs/Pack/ZsDic.pack.zs"};
    char path[PATH_MAX];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (path_join(path, folder, names[i]) && access(path, F_OK) == 0)
            return true;
    }
    return false;
}

/* Whether the game's zstd dictionaries are in a source folder above the file, or in base=. */
static bool has_dictionaries(const struct corefs *tree, const char *file)
{
    char folder[PATH_MAX];
    stpcpy(folder, file);
    for (char *slash; !tree->beside && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (path_is_within(folder, tree->root->target) && holds_dictionaries(folder))
            return true;
    }
    return tree->base && holds_dictionaries(tree->base->target);
}

static void add_evidence(struct game_guess *guess, game_set found)
{
    size_t i = 0;
    while (i < guess->count && !(guess->games[i] & found & FROM_ANY_GAME))
        i++;
    if (i < guess->count)
        guess->games[i] =
            (guess->games[i] & found) | ((guess->games[i] | found) & ~(game_set)FROM_ANY_GAME);
    else if (found & FROM_ANY_GAME && guess->count < MAX_GUESSED_GAMES)
        guess->games[guess->count++] = found;
}

static game_set sample_file(struct sampler *sampler, const char *path)
{
    game_set games = games_of_content(sampler, path, reader_of_name(basename(path)));
    if (games & NEEDS_DICTIONARY && !sampler->tree->server.mount_point &&
        has_dictionaries(sampler->tree, path))
        games &= ~(game_set)NEEDS_DICTIONARY;
    add_evidence(&sampler->guess, games);
    sampler->files_left--;
    return games;
}

static bool is_worth_sampling(const char *name)
{
    const struct reader *reader = reader_of_name(name);
    if (reader)
        return reader->games != 0 || reader->guess_games;
    return text_ends_with_nocase(name, ".bin") || name_has_wrapper_suffix(name);
}

/* Once mounted, a link or a folder could lead into the mount itself, which would deadlock. */
static unsigned char type_of(const struct sampler *sampler, const char *path, unsigned char type)
{
    const char *mount_point = sampler->tree->server.mount_point;
    struct stat status;
    if (mount_point && path_is_within(path, mount_point))
        return DT_UNKNOWN;
    if (type != DT_LNK && type != DT_UNKNOWN)
        return type;
    return (mount_point ? lstat : stat)(path, &status) == 0 ? (unsigned char)IFTODT(status.st_mode)
                                                            : DT_UNKNOWN;
}

/* Samples the folder's files, descends into its first subfolder, and queues the others. */
static void sample_folder(struct sampler *sampler, const char *path)
{
    DIR *folder = sampler->folders_left > 0 && sampler->files_left > 0 ? opendir(path) : NULL;
    if (!folder)
        return;
    sampler->folders_left--;

    char first[PATH_MAX] = "";
    size_t hits = 0;
    size_t files_at_start = sampler->files_left;
    size_t subfolders = 0;
    const struct dirent *entry;
    for (size_t i = 0; i < MAX_ENTRIES_PER_FOLDER * sampler->factor && (entry = readdir(folder));
         i++) {
        char below[PATH_MAX];
        if (entry->d_name[0] == '.' || !path_join(below, path, entry->d_name))
            continue;
        unsigned char type = type_of(sampler, below, entry->d_type);
        if (type == DT_DIR && subfolders++ == 0)
            stpcpy(first, below);
        else if (type == DT_DIR && subfolders <= MAX_SUBFOLDERS * sampler->factor)
            string_set_add(&sampler->folders, bytes_of_string(below));
        else if (type == DT_REG && hits < MAX_HITS_PER_FOLDER * sampler->factor &&
                 files_at_start - sampler->files_left < MAX_FILES_PER_FOLDER * sampler->factor &&
                 sampler->files_left > 0 && is_worth_sampling(entry->d_name))
            hits += sample_file(sampler, below) != 0;
    }
    closedir(folder);
    if (first[0] != '\0')
        sample_folder(sampler, first);
}

struct game_guess game_guess_make(const struct corefs *tree, bool is_thorough)
{
    unsigned factor = is_thorough ? THOROUGH_FACTOR : 1;
    struct sampler sampler = {
        .tree = tree,
        .factor = factor,
        .folders_left = MAX_FOLDERS * factor,
        .files_left = MAX_FILES * factor,
        .bytes_left = MAX_BYTES * factor,
    };
    const char *only_name = tree->root->folder->only_name;
    char path[PATH_MAX];
    if (!only_name)
        sample_folder(&sampler, tree->root->target);
    else if (path_join(path, tree->root->target, only_name))
        sample_file(&sampler, path);
    for (size_t i = 0; i < sampler.folders.count; i++)
        sample_folder(&sampler, (const char *)sampler.folders.strings[i].data);
    string_set_free(&sampler.folders);
    return sampler.guess;
}

game_set game_guess_any(const struct game_guess *guess)
{
    game_set games = 0;
    for (size_t i = 0; i < guess->count; i++)
        games |= guess->games[i];
    return games;
}

void game_set_describe(game_set games, struct buffer *out)
{
    static const char *const names[] = {
        /* by bit */
        "Killzone",
        "Killzone 2",
        "Killzone 3",
        "the Until Dawn beta",
        "Killzone: Mercenary",
        "Killzone Shadow Fall",
        "Until Dawn",
        "RIGS",
        "Horizon Zero Dawn",
        "Death Stranding",
        "Death Stranding Director's Cut",
        "Horizon Forbidden West, the Horizon remaster or Death Stranding 2",
        "HITMAN 1",
        "HITMAN 2",
        "HITMAN 3",
        "Breath of the Wild",
        "Tears of the Kingdom",
    };
    _Static_assert((1 << COUNT_OF(names)) - 1 == FROM_ANY_GAME, "each game has a name");
    const char *separator = "";
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!(games >> i & 1))
            continue;
        bool is_trilogy = 1U << i == FROM_HITMAN_1 && (games & FROM_HITMAN) == FROM_HITMAN;
        buffer_printf(out, "%s%s", separator, is_trilogy ? "HITMAN" : names[i]);
        games &= is_trilogy ? ~(game_set)FROM_HITMAN : games;
        separator = " or ";
    }
}
