/*
 * Finds the file at a path of the romfs, for a document that refers to it. The places are, in this
 * order: the pack of the file that refers, ResidentCommon, Bootup, and the loose files. All but the
 * first are sought in the folders above the document, nearest first, and then in base=. Only the
 * first pack of a name counts, since a mod's replaces the game's whole.
 */
#ifndef NINTENDO_DOCUMENTS_GAME_SEARCH_H
#define NINTENDO_DOCUMENTS_GAME_SEARCH_H

#include "format/related.h"

enum {
    GLOBAL_PACK_COUNT = 2,
};

/* Starts zeroed but for `context`. It looks for each place when that is first needed. */
struct game_search {
    struct context *context;
    bool knows_roots;
    related_node *roots; /* the folders that may be a romfs */
    size_t root_count, capacity;
    related_node global_packs[GLOBAL_PACK_COUNT];
    size_t global_packs_sought;
};

/* Where a file lies. */
struct game_location {
    related_node pack; /* none if it is loose */
    bool is_in_base;
};

struct game_location game_search_locate(const struct game_search *search, related_node file,
                                        struct error *error);

/* `pack` holds the file that refers, or is none. If there is no such file, the error says so. */
related_node game_search_find(struct game_search *search, related_node pack, const char *path,
                              struct error *error);

void game_search_free(struct game_search *search);

#endif
