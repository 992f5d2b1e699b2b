/* Reading the tables of each version of the format into a struct core. */
#ifndef DECIMA_VERSIONS_DETECT_H
#define DECIMA_VERSIONS_DETECT_H

#include "decima/core/core.h"

/* Starts the packages of the games after Death Stranding, which are also called .core. */
#define DIRECT_STORAGE_MAGIC "DSAR"

enum {
    MAGIC_SIZE = 16,
    FRAME_HEADER_SIZE = 12,
};

/* Whether `head` is surely the start of a core. */
bool core_has_signature(struct bytes head, uint64_t size);
/* The number in its magic, as in core.h, or 0. */
unsigned core_version(struct bytes head);
/* Whether a file of `size` bytes may be a core of Horizon or Death Stranding. */
bool core_starts_with_frame(struct bytes head, uint64_t size);

/*
 * Detects the version by the content. NULL only if out of memory. After a format error, the core
 * has what could be read, and `unsplit` covers the rest.
 */
struct core *core_read(struct context *context, struct stream *content, struct error *error);

/*
 * For core_read. `in` is after the magic, if there is one. Each calls core_assign_keys, also after
 * a failure that leaves any objects, and narrows `unsplit`, which starts as the whole file.
 */
bool core_179_read(struct core *core, struct cursor *in);
bool rttibin_core_read(struct core *core, struct cursor *in, struct context *context);
bool horizon_core_read(struct core *core, struct cursor *in, struct context *context);

#endif
