/* The localised text of Horizon Zero Dawn and Death Stranding: one slot for each language. */
#ifndef DECIMA_FIELDS_TEXT_H
#define DECIMA_FIELDS_TEXT_H

#include "decima/fields/decoder.h"
#include "format/game_text.h"

enum {
    LANGUAGE_ENGLISH = 0,
    LANGUAGE_COUNT = 25,
};

extern const char *const text_language_names[LANGUAGE_COUNT + 1]; /* NULL last */

bool text_is_in_group(const struct core *core, const struct group *group);

/* A bit for each language that has any text in the object. None if its slots are damaged. */
uint32_t text_languages(struct decoder *decoder, const struct object *object);

/* Valid until the decoder's next read. Empty for any other object, and for a damaged one. */
struct bytes text_in_language(struct decoder *decoder, const struct object *object,
                              unsigned language);

/* Gives the sink each language that has any text. False, with the decoder's fault, if it is
 * damaged. */
bool text_list(struct decoder *decoder, const struct object *object, struct text_sink *sink);

/* The tail: "text", and for Death Stranding "notes" and "mode" too, each by language. */
void text_decode_tail(struct decoder *decoder);

#endif
