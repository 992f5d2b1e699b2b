/* Writes the structures of a BIN1 file as JSON. */
#ifndef GLACIER_BIN1_VALUES_H
#define GLACIER_BIN1_VALUES_H

#include "format/record.h"

/* By the first of `roots` that fits. If `roots` is NULL, only the size and the type names. */
void bin1_write(struct document *document, const struct record_type *const *roots);

#endif
