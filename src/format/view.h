/* A view is one file made from a document or from an entry of a container, named by a suffix. */
#ifndef FORMAT_VIEW_H
#define FORMAT_VIEW_H

#include "format/reference.h"
#include "stream/stream.h"
#include "text/json.h"

/* Which word of `-o views=` lists it. Whatever is not listed still opens by name. */
enum listing {
    LIST_ALWAYS,
    LIST_RAW,
    LIST_JSON,
    LIST_TEXT,
    LIST_MEDIA,
    LIST_META, /* from here on, not by default */
    LIST_RESOLVED,
    LIST_NEVER,
};

enum view_role {
    VIEW_OF_SUBJECT,
    VIEW_IS_OBJECT, /* it stands for an object that has no stored file */
    VIEW_IS_FAULTS,
    VIEW_IS_UNSPLIT,
};

/* For a view that succeeds, but shows less than all. Starts zeroed. */
struct view_status {
    bool is_undecoded;
    struct error fault; /* that the view itself shows */
};

struct context;
struct document;
struct reader;

/* What a view is made of. Borrowed for the call. */
struct subject {
    struct context *context;
    struct stream *content; /* the document or the container, with its wrappers removed */
    const char *name;       /* of that file in the tree */
    const void *state;      /* in a container: what its reader's `index` left */
    uint32_t item;          /* in a container: the number that the entry was added with */
    const struct reader *reader;
    const struct view *view;
    struct view_status *status; /* to be filled in, unless it is NULL */
};

enum presence {
    VIEW_ABSENT,
    VIEW_PRESENT, /* so `open` can fail only transiently */
    VIEW_UNKNOWN, /* only `open` can tell */
};

enum {
    PEEK_SIZE = 4096,
};

struct range {
    uint64_t offset, size;
};

/*
 * Gives exactly one of `write`, `json`, `text`, `range` and `open`. They are called from any
 * thread, and again after eviction, so they must give the same bytes each time.
 */
struct view {
    const char *suffix; /* with its dot, or empty; NULL ends a list of views */
    enum listing listing;
    int variant; /* the reader's own, for views that share a function */

    /* JSON, or text if LIST_TEXT, of a document that is read whole and has the reader's magic. */
    void (*write)(struct document *document);
    /* Writes one value. On a format error the view becomes {"$error": "..."}. */
    bool (*json)(const struct subject *subject, struct json *json, struct error *error);
    /* On a format error the view becomes one line that starts with "$error". */
    bool (*text)(const struct subject *subject, struct buffer *out, struct error *error);
    /* A part of the content. Only for the entries of a container. */
    struct range (*range)(const struct subject *subject);
    /*
     * For a view whose size follows from a header: do the real work in the stream's reads. NULL
     * means that this subject has no such view; if `error` is set as well, it is logged. The
     * stream must not keep the subject.
     */
    struct stream *(*open)(const struct subject *subject, struct error *error);
    /*
     * Optional with `open`, which listing a folder otherwise calls to learn whether the view is
     * there. `head` is the first PEEK_SIZE bytes of a document, and empty for an entry. After
     * any error, the answer must be VIEW_UNKNOWN.
     */
    enum presence (*exists)(const struct subject *subject, struct bytes head);
    /* With `open`: the view is a folder, which this container reader makes of that stream. */
    const struct reader *folder;

    enum view_role role;
    reference_lister *references; /* with VIEW_IS_OBJECT */
};

#define VIEWS(...) ((const struct view[]){__VA_ARGS__, {0}})

static inline size_t view_count(const struct view *views)
{
    size_t count = 0;
    while (views && views[count].suffix)
        count++;
    return count;
}

/* The tree asserts these of every list. */
enum {
    MAX_DOCUMENT_VIEWS = 22,
    MAX_ENTRY_VIEWS = 40,
};

#endif
