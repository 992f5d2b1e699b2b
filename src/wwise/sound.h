/* The views of a Wwise sound, whichever game holds it. */
#ifndef WWISE_SOUND_H
#define WWISE_SOUND_H

#include "format/reader.h"

/*
 * For a view's `open`: gives `wem` back as it is if the view's suffix ends in ".wem", and else as
 * a WAV. That is NULL with no error if the sound is not whole or its codec is not decoded. Takes
 * over the caller's reference to `wem`, which may be NULL.
 */
struct stream *wem_open_view(const struct subject *subject, struct stream *wem,
                             struct error *error);

/* The same for a range of the subject's content. */
struct stream *wem_open_range(const struct subject *subject, struct range range,
                              struct error *error);

/* The `open` and the `json` of a document that is a sound. */
struct stream *wem_open_document(const struct subject *subject, struct error *error);
bool wem_write_json(const struct subject *subject, struct json *json, struct error *error);

#endif
