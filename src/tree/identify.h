/* The list of readers, and picking one by name or by content. */
#ifndef TREE_IDENTIFY_H
#define TREE_IDENTIFY_H

#include "format/reader.h"

/* A member's format, stored in one byte. */
enum format_id {
    FORMAT_UNKNOWN,      /* not known until its content is read */
    FORMAT_PLAIN,        /* passed through */
    FORMAT_UNWRAPPED,    /* passed through once its wrappers are off */
    FORMAT_FIRST_READER, /* plus the reader's index in formats.def */
};

enum reader_role {
    ROLE_WRAPPER = 1,
    ROLE_CONTAINER = 2,
    ROLE_DOCUMENT = 4,
};

/* NULL after the last. */
const struct reader *reader_at(size_t index);

/* NULL for a format id that has no reader. */
const struct reader *reader_of_format(uint8_t format_id);
uint8_t format_of_reader(const struct reader *reader);

/* `name` is without its wrapper's suffix, and `had_suffix` says whether there was one. */
uint8_t format_of_name(const char *name, bool had_suffix);
uint8_t format_of_empty_file(const char *name);
const struct reader *reader_of_name(const char *name);

/* The length of `name` without a suffix such as ".zs". */
size_t name_length_unwrapped(const char *name);
bool name_has_wrapper_suffix(const char *name);

static inline bool reader_has_signature(const struct reader *reader)
{
    return reader->magic || reader->probe;
}

/* The first reader in one of `roles` whose probe passes, trying `likely` (or NULL) first. */
const struct reader *reader_for_content(struct bytes head, uint64_t size, unsigned roles,
                                        const struct reader *likely);

/* The same for the head of a stream. NULL also if that cannot be read. */
const struct reader *reader_for_stream(struct stream *stream, unsigned roles,
                                       const struct reader *likely, struct error *error);

/* Whether the head of a stream can be read and passes `probe`. */
bool identify_probe(struct stream *stream, bool (*probe)(struct bytes head, uint64_t size),
                    struct error *error);

#endif
