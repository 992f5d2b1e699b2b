/* All the models of a BFRES as one, at their finest level of detail. */
#ifndef NINTENDO_MODELS_BFRES_SCENE_H
#define NINTENDO_MODELS_BFRES_SCENE_H

#include "media/model/model.h"

/* Appends the path of a texture's PNG, as context_link does. False if there is none. */
typedef bool texture_linker(const struct subject *subject, const char *name, struct buffer *link);

void bfres_read_scene(struct document *document, struct model *model, texture_linker *link_texture);

/* Whether `head` starts a Switch BFRES that has models. */
bool bfres_has_models(struct bytes head);

#endif
