/* QuickEntity's forms of transforms, colours and GUIDs. */
#ifndef GLACIER_ENTITIES_VALUE_FORMS_H
#define GLACIER_ENTITIES_VALUE_FORMS_H

#include "format/record.h"

/*
 * Writes the value at the cursor. False, with nothing written, if its type has no such form or the
 * form cannot hold the value. For diff, which must see small changes, less is rounded away.
 */
bool value_form_write(struct json *json, const struct record_type *type, struct cursor *in);

#endif
