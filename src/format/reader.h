/*
 * What a format fills in: one constant descriptor, listed in formats.def. A reader is a wrapper
 * (`unwrap`), a container (`index`) or a document (`views`); with none of the three it only marks
 * its files as known, so that they are unwrapped but never sniffed.
 *
 * Readers see bounded bytes and report format errors. They need not handle transient errors
 * (base/error.h): whatever is made while memory is short or a read fails is thrown away.
 */
#ifndef FORMAT_READER_H
#define FORMAT_READER_H

#include "format/catalog.h"
#include "format/context.h"
#include "format/game_text.h"
#include "format/games.h"
#include "format/mod_part.h"
#include "format/view.h"

enum {
    PROBE_SIZE = 64,
    NAME_SIZE = 256, /* the longest file name, and its terminator */
};

/* In lower case, each with its dot. */
#define EXTENSIONS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* How a container was stored. Starts zeroed. */
struct wrapping {
    const char *codec;   /* NULL if it was not wrapped */
    uint32_t chunk_size; /* 0 if it is not cut into chunks */
    struct error fault;  /* a format error that leaves some or all of the content readable */
};

struct container {
    struct context *context;
    struct stream *content; /* NULL for a merged folder */
    const struct wrapping *wrapping;
    const char *name;
    struct catalog *catalog;

    /* For a merged folder: the names of its packages, sorted. They open with FIND_BESIDE. */
    const char *const *parts;
    size_t part_count;
    /* What `-o mod=` lays over those: mod by mod, the lowest first, each sorted by path. */
    const struct mod_part *mod_parts;
    size_t mod_part_count;

    /* Set by `index`, also when it fails. Read-only afterwards; it may keep `content`. */
    void *state;
    size_t state_size; /* heap bytes, for the cache's budget */
};

/* Makes the state that a document's views share; they get it from context_parsed. */
struct parser {
    size_t state_size;
    /* Fills in the zeroed `state`, and sets `size` to any further heap that it holds. */
    bool (*parse)(const struct subject *subject, void *state, size_t *size, struct error *error);
    /* Optional: releases what the state holds, also after a failure. Retain any stream in it. */
    void (*clear)(void *state);
};

struct reader {
    const char *name;

    /*
     * The names that pick this reader without a read: those that have one of the `extensions` and
     * pass `accepts_name`. Either may be left out. A reader with `accepts_name` is asked first.
     */
    const char *const *extensions;
    bool (*accepts_name)(const char *name);
    bool takes_empty_files; /* which otherwise have no views */

    /*
     * The content that picks it: whatever starts with `magic`, has `min_size` bytes and passes
     * `probe`, which gets the first PROBE_SIZE bytes. With no magic and no probe, only names count.
     */
    const char *magic;
    size_t min_size;
    bool (*probe)(struct bytes head, uint64_t size);

    /* Optional: a weaker test, for files that have no name to go by. */
    bool (*resembles)(struct bytes head, uint64_t size);

    /* Optional: the games that such a file may be from, or a function that samples it. */
    game_set games;
    game_set (*guess_games)(const char *name, struct stream *stored);

    /* Wrappers. Decompress in the stream's reads, not here, wherever the size is stored. */
    struct stream *(*unwrap)(struct context *context, struct stream *stored,
                             struct wrapping *wrapping, struct error *error);
    const char *dropped_suffix;        /* such as ".zs" */
    const struct reader *always_holds; /* lets a listing tell the kind without decompressing */

    /*
     * Containers. Adds the entries to the catalog, the same ones in the same order each time. On
     * failure those added stay, beside an ERROR.txt and an unsplit.bin. A file that has this
     * reader's extension and passes no probe comes here too, to be told what is wrong with it.
     */
    bool (*index)(struct container *container, struct error *error);
    void (*free_state)(void *state);
    bool has_tiny_entries; /* so a small file is worth reading through the cache */
    bool is_archive;       /* it holds members, rather than objects */
    bool is_package;       /* an archive whose members replace those of the game's other ones */

    /* For entries from catalog_add_member. */
    uint64_t (*member_size)(const void *state, uint32_t item);
    struct stream *(*open_member)(const struct subject *subject, struct error *error);
    reference_lister *member_references; /* optional */
    /* Gives `.by-id`: the row whose id starts `name`, and that id's length. NO_ROW if none. */
    row_id (*find_id)(const void *state, const char *name, size_t *id_length);
    /* Gives `-o merge`: the folder that this package is a part of, for `index` to fill. */
    bool (*merged_name)(const char *package_name, char folder_name[NAME_SIZE]);
    /*
     * Optional, with `find_id` and a namer that gives the id: the stored bytes of the package that
     * holds a member, borrowed from the state. NULL if it is in none.
     */
    struct stream *(*member_package)(const void *state, uint32_t item);

    /* With `merged_name`, for mods. Whether a loose file of this name is merged too. */
    bool (*holds)(const char *name);
    /* The name in `.by-id` of the file with this game path, if it can have one. */
    bool (*id_of_path)(const char *path, char id[NAME_SIZE]);
    /*
     * Optional: the id of the `number`th file that the package deletes, or "" if it has that file
     * after all. False after the last.
     */
    bool (*deletion)(const void *state, size_t number, char id[NAME_SIZE]);
    /* Optional: the game path of a mod's loose file that the game lacks, as far as names tell. */
    const char *(*guess_game_path)(const char *path);
    /* Optional: the merged folder that a mod's file is meant for, if its path tells. */
    bool (*merged_name_of_mod_file)(const char *path, char folder_name[NAME_SIZE]);

    /* Documents. With `is_archive`, the file is always listed, and depth= governs its views. */
    const struct view *views;
    const struct parser *parser; /* optional */
    bool is_fully_decoded;       /* its JSON, or else its text, shows every value of a file */
    reference_lister *document_references; /* optional */

    /*
     * Optional: asked about any stored file outside this engine's containers, whatever its format.
     * It gets no content, and does nothing unless the name is that of one of its resources.
     */
    reference_lister *file_references;
    /* Optional, and asked likewise: its title, which lasts as long as the tree. Empty if none. */
    struct bytes (*file_title)(struct context *context, const char *name);

    /* Optional, for a document or a container. */
    struct text_source text;

    /* Optional, for one reader of an engine. */
    const struct reference_rules *reference_rules;
};

#endif
