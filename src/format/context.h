/*
 * What a reader may ask for beyond its own bytes. The tree implements it, and records each request
 * for another file, found or not, so that what was made from it follows its changes.
 *
 * A context lasts for one call into a reader. The streams that it gives out last until released.
 */
#ifndef FORMAT_CONTEXT_H
#define FORMAT_CONTEXT_H

#include "base/buffer.h"
#include "format/games.h"
#include "stream/cache.h"
#include "stream/stream.h"

struct context;
struct mod_part;
struct reader;
struct subject;

/* The options that concern readers. */
struct settings {
    bool titles; /* names=title */
    bool verify;
    bool has_mods;
    const struct oodle_library *oodle; /* NULL: the built-in decoder */
    bool for_diff;                     /* no option sets it; see struct json */
};

struct settings context_settings(const struct context *context);

/* Logs something about this file that the user should know, but that is no fault. */
void context_notice(const struct context *context, const struct error *notice);

/* Logs a fault that a view has gone on past, and has no place to show. */
void context_log(const struct context *context, const struct error *fault);

/* For making block streams. */
struct cache *context_cache(const struct context *context);

/*
 * A cache key for what a reader makes of this file or member, which outlasts the reader's state.
 * `descriptor` is the address of any constant of the reader's, and tells its keys apart.
 */
struct cache_key context_cache_key(const struct context *context, const void *descriptor);

/* In `index`: how many bytes this archive's members may unpack to, in all. */
uint64_t context_unpack_limit(const struct context *context);

/*
 * In a document's view: the state from its reader's parser, made on first use and kept in the
 * cache. Valid until the view's function returns. NULL after an error.
 */
const void *context_parsed(const struct subject *subject, struct error *error);

enum find_scope {
    FIND_BESIDE,            /* in the folder that holds this file */
    FIND_BESIDE_OR_IN_BASE, /* there, else in the folder of the same path in base= */
    FIND_IN_BASE,           /* from the root of base= */
    FIND_NEARBY,            /* from the nearest folder above this file where it resolves */
    FIND_FROM_ROOT          /* the same, else from base= */
};

/*
 * Another file's content, by its path in the tree; letter case is ignored, and `..` finds nothing.
 * NULL with no error means that there is none.
 *
 * To avoid deadlock, a lookup may use only lower stages: wrapper < index < entry view < document
 * view. So a wrapper gets stored bytes, and `index` gets them unwrapped. An entry's view may also
 * go into containers, and a document's view may also open the views of their entries.
 */
struct stream *context_open(struct context *context, enum find_scope scope, const char *path,
                            struct error *error);

/*
 * For a view that refers to another: appends the path from the subject's folder to a view of a file
 * that FIND_FROM_ROOT finds. With an `id`, that file is a container, or NULL for the subject's own,
 * and the view is its entry's. The suffix of a folder may go on with "/NAME". False if there is no
 * such view, or if it is outside the tree, as those in base= are.
 */
bool context_link(struct context *context, const char *path, const char *id, const char *suffix,
                  struct buffer *link, struct error *error);

/* For `index`: the stored bytes of one of the container's `mod_parts`. NULL after an error. */
struct stream *context_open_mod_part(struct context *context, const struct mod_part *part,
                                     struct error *error);

/*
 * The state that `reader` made in indexing the container at `path`, shared through the cache. It is
 * valid until `hold` is given to loan_return. NULL if there is no such container. Only for views.
 */
const void *context_borrow(struct context *context, enum find_scope scope, const char *path,
                           const struct reader *reader, struct loan *hold, struct error *error);

/* Visits the stored names in the folders of `scope`, nearest first, until `visit` returns false. */
bool context_list(struct context *context, enum find_scope scope,
                  bool (*visit)(void *argument, const char *name), void *argument,
                  struct error *error);
/* The same in the first folder that is found at `path`. */
bool context_list_folder(struct context *context, enum find_scope scope, const char *path,
                         bool (*visit)(void *argument, const char *name), void *argument,
                         struct error *error);

/* A kind of data file: type databases, name lists, dictionaries. formats.def lists them. */
struct data_kind {
    const char *name; /* for people, with its article */
    /* Text is handed over as UTF-8 with no byte-order mark, also if it was saved as UTF-16. */
    bool is_text;
    /* `head` is up to DATA_HEAD_SIZE bytes of the unpacked file, with a NUL after them. */
    bool (*recognise)(struct bytes head, const char *file_name);
    /*
     * `content` has a NUL after it. To keep its memory, take it with buffer_detach. The result is
     * shared between threads, and `size` is the heap that it holds. NULL with no error: the file
     * is not of this kind after all.
     */
    void *(*load)(struct buffer *content, size_t *size, struct error *error);
    void (*free)(void *data);
    /* Optional: the games that it may be for. */
    game_set (*games)(const void *data);
};

enum {
    DATA_HEAD_SIZE = 4096,
};

/* One of the user's data files. All of it lasts as long as the mount. */
struct loaded_data {
    const char *file_name;
    const void *value;         /* NULL if it did not load */
    const struct error *fault; /* if it is malformed; this has been logged */
};

/*
 * The `number`th data file of this kind, in a fixed order, loaded when first asked for. False
 * after the last.
 */
bool context_data_file(struct context *context, const struct data_kind *kind, size_t number,
                       struct loaded_data *data);

/*
 * A data file that the game itself holds: the one that context_open finds, loaded by `kind` and
 * shared through the cache. It stays valid until `hold` is given to loan_return.
 */
const void *context_load(struct context *context, enum find_scope scope, const char *path,
                         const struct data_kind *kind, struct loan *hold, struct error *error);

#endif
