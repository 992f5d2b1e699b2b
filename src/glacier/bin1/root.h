/* The plain view of a whole BIN1 file. */
#ifndef GLACIER_BIN1_ROOT_H
#define GLACIER_BIN1_ROOT_H

#include "glacier/bin1/layouts.h"
#include "glacier/bin1/values.h"

/* Uses the first layout that fits. */
void bin1_write_root(struct bin1_writer *writer, enum bin1_root_kind kind);

/* A view's `write`; its `variant` is an enum bin1_root_kind. */
void bin1_write(struct document *document);

#endif
