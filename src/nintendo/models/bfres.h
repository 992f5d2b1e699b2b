/* BFRES of the Switch, versions 5 to 10: models, and the names of animations. */
#ifndef NINTENDO_MODELS_BFRES_H
#define NINTENDO_MODELS_BFRES_H

#include "format/hashed_names.h"

#define BFRES_SWITCH_MAGIC "FRES    "

/* Adds what follows the header to the open object, or else "error". */
void bfres_put_body(struct document *document);

/* A reference_lister. */
bool bfres_list_references(const struct subject *subject, struct reference_sink *sink,
                           struct error *error);

/* Offers the name of each animation. */
void bfres_offer_animation_names(struct document *document, struct hashed_names *names);

#endif
