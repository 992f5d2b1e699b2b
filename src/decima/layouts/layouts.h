/* Reading the tables of each version of the format into a struct core. */
#ifndef DECIMA_LAYOUTS_LAYOUTS_H
#define DECIMA_LAYOUTS_LAYOUTS_H

#include "decima/core.h"

enum {
    MAGIC_SIZE = 16,
    FRAME_HEADER_SIZE = 12,
};

/* Whether a file that starts so is surely a core. */
bool core_has_signature(struct bytes head);

/*
 * Picks the version by the content. NULL only if memory is short: with damage in `error`, the core
 * has what could be read, and `unsplit` the rest.
 */
struct core *core_read(struct context *context, struct stream *content, struct error *error);

/*
 * For core_read. `in` is after the magic, if there is one. Each calls core_assign_keys, also after
 * a failure that leaves any objects, and narrows `unsplit`, which starts as the whole file.
 */
bool read_described_core(struct core *core, struct cursor *in);
bool read_rttibin_core(struct core *core, struct cursor *in, struct context *context);
bool read_framed_core(struct core *core, struct cursor *in, struct context *context);

#endif
