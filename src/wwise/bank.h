/*
 * A Wwise sound bank, whichever game holds it. It is a run of sections, little-endian, each of four
 * letters, a u32 size and the body:
 *
 *     BKHD   u32 version, u32 id, more
 *     DIDX   for each sound a u32 id, a u32 offset in the body of DATA and a u32 size
 *     DATA   .wem files, or only their starts, and the data of plug-ins
 *     HIRC   the objects; see objects.c
 */
#ifndef WWISE_BANK_H
#define WWISE_BANK_H

#include "format/reader.h"

/* For a view's `json`. What is sound is shown, beside "error" for the rest. */
bool bank_write_json(const struct subject *subject, struct stream *bank, struct json *json,
                     struct error *error);

/* For the `open` of a view whose `folder` is bank_sounds_reader. NULL if it holds no sounds. */
struct stream *bank_open_sounds(struct stream *bank, struct error *error);

extern const struct reader bank_sounds_reader;

#endif
