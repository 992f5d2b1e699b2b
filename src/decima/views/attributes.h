/*
 * The attributes of Core<1.79>. The descriptors are certain. The values are best effort: an
 * attribute's offset is assumed to count from the start of the payload.
 */
#ifndef DECIMA_VIEWS_ATTRIBUTES_H
#define DECIMA_VIEWS_ATTRIBUTES_H

#include "decima/fields/decoder.h"

/* Keys and values for a group's JSON. */
void attributes_write_descriptors(struct json *json, const struct core *core, uint32_t group);

/* Keys and values for a located object's JSON. Returns whether it has fields that decode. */
bool attributes_write_values(struct decoder *decoder, const struct object *object);
/* Calls the decoder's on_reference for each reference, and returns the same. */
bool attributes_visit_references(struct decoder *decoder, const struct object *object);

/* The value of its attribute Name, or empty. */
struct bytes attributes_find_name(struct decoder *decoder, const struct object *object);

#endif
