/*
 * Walks a whole tree through the public API, reads every file, and aborts if anything that must
 * hold for any input does not: sizes are exact, JSON parses, lookup agrees with listing.
 */
#ifndef TESTS_FUZZ_WALK_H
#define TESTS_FUZZ_WALK_H

#include "corefs/corefs.h"

struct walk {
    struct corefs *tree;
    bool expects_transient; /* ENOMEM, and failures of listings and lookups, are allowed */
    /* Optional: gets a hash of each path with the listing or the bytes that it gave. */
    void (*record)(void *argument, const char *path, uint64_t hash);
    void *argument;

    size_t entries, bytes, failures;
};

void walk_tree(struct walk *walk);

_Noreturn void walk_abort(const char *path, const char *problem);

#endif
