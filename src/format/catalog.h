/*
 * Where a container's reader puts its entries. The tree implements it, and sees to unsafe names,
 * clashes, lookup, listing and nesting.
 *
 * An entry is one row: a stem, a number of the reader's choosing (`item`), and a constant list of
 * views, each of which is a file named stem + suffix. Entries are listed in the order added,
 * which should be the order of their bytes.
 *
 * The first failure (no memory, too many entries) sticks and is reported for the reader; later
 * calls return NO_ROW. A long loop should stop at one.
 */
#ifndef FORMAT_CATALOG_H
#define FORMAT_CATALOG_H

#include "format/view.h"

struct catalog;

typedef uint32_t row_id;

#define ROOT_ROW ((row_id)0)
#define NO_ROW ((row_id)UINT32_MAX)

struct entry {
    row_id parent;
    struct bytes name;        /* any bytes; left out if a namer gives it */
    const struct view *views; /* optional for folders and members */
    uint32_t item;
    struct bytes title; /* with a namer: gives the name TITLE.NAME, with the title cut to fit */
};

/* Writes an item's name, which must be safe as it is and under 50 bytes. Returns its length. */
typedef size_t catalog_namer(const void *state, uint32_t item, char *name);

/* How much of a long title is kept. Paths depend on it, so a reader's rule can never change. */
enum title_rule {
    TITLE_FITS_ESCAPED,
    TITLE_FITS_ALL_PUNCTUATION_ESCAPED,
};

/* From now on, entries with no name get theirs from `namer` when needed, which saves storing it. */
void catalog_set_namer(struct catalog *catalog, catalog_namer *namer, const void *state,
                       enum title_rule rule);

/* Only its views. Its name is made distinct from its siblings' without regard to case. */
row_id catalog_add_views(struct catalog *catalog, const struct entry *entry);

/* A new folder, named in the same way. Its views stand beside it. */
row_id catalog_add_folder(struct catalog *catalog, const struct entry *entry, enum listing listing);

/* The folder at a stored `path` below `parent`, made as needed. Empty components are dropped. */
row_id catalog_folder_at(struct catalog *catalog, row_id parent, struct bytes path);

enum member_flags {
    MEMBER_AT_PATH = 1,    /* the name is a stored path, whose folders are made as needed */
    MEMBER_NOT_SNIFFED = 2 /* only its name may pick a reader, because reading it is costly */
};

/*
 * A file in its own right, which may be a wrapper, a container or a document in turn. Its bytes
 * come from the reader's `open_member`; `size` is what `member_size` will give.
 */
row_id catalog_add_member(struct catalog *catalog, const struct entry *entry, uint64_t size,
                          unsigned flags);

/* The same for a plain range of the content, in a reader that has no `open_member`. */
row_id catalog_add_range(struct catalog *catalog, const struct entry *entry, struct range range,
                         unsigned flags);

/* Adds a line to ERROR.txt, for a format error that does not stop the reader. */
void catalog_add_fault(struct catalog *catalog, const struct error *fault);

/* The bytes that belong to no entry. If `index` fails without saying, that is all of them. */
void catalog_set_unsplit(struct catalog *catalog, struct range range);

#endif
