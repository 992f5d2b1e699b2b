/*
 * Writing below DEST. No link is ever followed, so nothing lands outside it, and no partial file is
 * left under its final name. Functions that return int give a negated errno.
 */
#ifndef TOOL_EXTRACT_DESTINATION_H
#define TOOL_EXTRACT_DESTINATION_H

#include "corefs/corefs.h"

enum {
    TEMP_NAME_SIZE = 48,
};

/* Makes DEST if need be, and gives its descriptor, or -1 after printing an error. */
int destination_open(const char *path, const char *source);

/* The descriptor of the folder at the first `length` bytes of `path`, made as needed. */
int destination_enter(int root, const char *path, size_t length);

int destination_link(int folder, const char *name, const char *target, bool overwrites);

/* The caller fills in the first part, and zeroes the rest. */
struct new_file {
    int folder;
    const char *name;
    struct corefs_stat stat;
    bool overwrites;
    bool is_atomic; /* even a small file is written under another name first */

    int result; /* the first failure; the caller may set one, to discard the file */
    bool is_open;
    int descriptor;
    char temp_name[TEMP_NAME_SIZE]; /* empty if it is written under its own name */
};

/* A corefs_consumer for a struct new_file. The first call creates it. */
void new_file_write(void *file, const struct iovec *pieces, int count);
/* Closes the file and gives it its final name or, after a failure, removes it. */
int new_file_finish(struct new_file *file);

#endif
