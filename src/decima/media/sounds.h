/*
 * Sound, under the extension that its bytes deserve. Each view exists only if its suffix ends in
 * that extension. The suffix of speech also names the language, as in ".english.at9".
 */
#ifndef DECIMA_MEDIA_SOUNDS_H
#define DECIMA_MEDIA_SOUNDS_H

#include "decima/fields/media_tails.h"

/* Killzone 3. */
struct stream *open_xvag(const struct subject *subject, struct error *error);

/* Shadow Fall and Horizon. */
struct stream *open_wave(const struct subject *subject, struct error *error);
struct stream *open_horizon_speech(const struct subject *subject, struct error *error);
/* A wave_encoding, unless the object is damaged. */
uint32_t horizon_speech_encoding(const struct core *core, const struct object *object);

/* Death Stranding. */
struct stream *open_wem(const struct subject *subject, struct error *error);
struct stream *open_bank(const struct subject *subject, struct error *error);
struct stream *open_localized_wem(const struct subject *subject, struct error *error);
struct stream *open_stranding_speech(const struct subject *subject, struct error *error);

#endif
