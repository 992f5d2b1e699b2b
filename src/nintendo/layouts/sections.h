/*
 * What a layout (BFLYT) and its animations (BFLAN) share. Offsets count from a section's start.
 *
 *     magic, byte-order mark, u16 header size, u32 version, u32 size, u16 count of sections
 *     section: 4 characters, u32 size with these 8 bytes
 */
#ifndef NINTENDO_LAYOUTS_SECTIONS_H
#define NINTENDO_LAYOUTS_SECTIONS_H

#include "format/document.h"

struct section {
    uint64_t offset, end; /* `offset` is 0 after the last */
    size_t following;     /* how many */
};

/* Writes the whole JSON, given the keys of the body. */
void sections_write(struct document *document, const char *format, document_writer *put_body);

/* From version 8, some records differ. */
bool sections_are_late(const struct document *document);

struct section section_first(struct document *document);
struct section section_next(struct document *document, struct section section);
bool section_is(const struct document *document, struct section section, const char *tag);

/* `tags` is a run of 4-character tags. */
bool section_is_one_of(const struct document *document, struct section section, const char *tags);

/* The offset of the first with this tag, or 0. */
uint64_t section_find(struct document *document, const char *tag);

/* Writes "undecoded_sections" with each tag that is not in `known`, a run of tags. */
void sections_put_undecoded(struct document *document, const char *known);

/* Writes one or all of the strings whose u32 offsets are at `list`, and count from there. */
void sections_write_string(const struct document *document, uint64_t list, size_t index);
void sections_put_strings(const struct document *document, const char *key, uint64_t list,
                          size_t count);

/* Writes an array of `count` names that are `stride` bytes apart, each padded to `size`. */
void sections_write_names(const struct document *document, uint64_t first, size_t count,
                          size_t stride, size_t size);

#endif
