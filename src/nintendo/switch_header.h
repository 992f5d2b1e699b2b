/*
 * The header that the formats of the Switch's own libraries share:
 *
 *     8 bytes of magic, u8 micro, u8 minor and u16 major version, byte-order mark, u16 alignment,
 *     u32 offset of the file's name, or 0
 */
#ifndef NINTENDO_SWITCH_HEADER_H
#define NINTENDO_SWITCH_HEADER_H

#include "text/json.h"

enum {
    SWITCH_MARK_OFFSET = 12,
};

/* Writes "version", and "name" if there is one. `in` covers the file, in its byte order. */
void switch_header_put(struct cursor *in, struct json *json);

#endif
