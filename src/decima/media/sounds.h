/*
 * Sound views. Each exists only if its suffix ends in the extension that matches the data. The
 * suffix of speech also names the language, as in ".english.at9".
 */
#ifndef DECIMA_MEDIA_SOUNDS_H
#define DECIMA_MEDIA_SOUNDS_H

#include "decima/fields/media_tails.h"

/* Killzone 3. */
struct stream *sound_open_xvag(const struct subject *subject, struct error *error);

/* Shadow Fall and Horizon. */
struct stream *sound_open_wave(const struct subject *subject, struct error *error);
struct stream *sound_open_horizon_speech(const struct subject *subject, struct error *error);
/* A wave_encoding, unless the object is damaged. */
uint32_t sound_speech_encoding(const struct core *core, const struct object *object);

/* Death Stranding. */
struct stream *sound_open_wem(const struct subject *subject, struct error *error);
struct stream *sound_open_bank(const struct subject *subject, struct error *error);
struct stream *sound_open_bank_sounds(const struct subject *subject, struct error *error);
/* A view's `json`: null if the object holds no bank. */
bool sound_write_bank(const struct subject *subject, struct json *json, struct error *error);
struct stream *sound_open_stranding_speech(const struct subject *subject, struct error *error);

#endif
