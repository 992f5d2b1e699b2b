/* A model as binary glTF, made mesh by mesh as it is read. */
#ifndef MEDIA_MODEL_GLB_H
#define MEDIA_MODEL_GLB_H

#include "media/model/model.h"

/* Takes over the model, even when it fails. */
struct stream *glb_stream(struct cache *cache, struct model *model, struct error *error);

/* Fills in a model from a document. It may go on past damage, with model_note_error. */
typedef void model_reader(struct document *document, struct model *model);

/*
 * For a view's `open`. A format error becomes a note, since the JSON view reports it. With no mesh,
 * bone or other note there is no view, unless the view's `exists` has promised one.
 */
struct stream *glb_open_document(const struct subject *subject, model_reader *read,
                                 struct error *error);

/* A view's `exists`, where a listing would otherwise have to read every model of a game. */
enum presence glb_always_exists(const struct subject *subject, struct bytes head);

#endif
