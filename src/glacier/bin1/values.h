/* Writes the structures of a BIN1 file as JSON. */
#ifndef GLACIER_BIN1_VALUES_H
#define GLACIER_BIN1_VALUES_H

#include "format/document.h"

/*
 * A view's `write`; its `variant` is an enum bin1_root. Uses the first layout that fits. For an
 * unknown root it writes only the size and the type names.
 */
void bin1_write(struct document *document);

#endif
