/* What the JSON views of resources share. */
#ifndef GLACIER_DOCUMENTS_RESOURCE_JSON_H
#define GLACIER_DOCUMENTS_RESOURCE_JSON_H

#include "format/document.h"
#include "glacier/meta/references.h"

#define NO_REFERENCE UINT32_MAX

/* The `name` of most of their readers. */
#define RESOURCE_FORMAT "Glacier resource"

/* Begins an object as HMLanguages does: with the resource's own path or id under "hash". */
void resource_json_begin(const struct document *document);

/* Needs references_parser. Writes null for none, and {"$reference": N} if no .meta lists it. */
void resource_json_reference(const struct document *document, uint32_t index);
void resource_json_put_reference(const struct document *document, const char *key, uint32_t index);

#endif
