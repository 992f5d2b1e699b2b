/* Text keys, sound tags, switches and properties are stored as the CRC-32 of their names. */
#ifndef GLACIER_NAMES_KEY_NAMES_H
#define GLACIER_NAMES_KEY_NAMES_H

#include "format/reader.h"

enum {
    KEY_DIGITS_SIZE = sizeof "B20C8ABC",
};

/* From the user's lists; empty if none has it. It lasts as long as the mount. */
struct bytes key_name_find(struct context *context, uint32_t key);

/* The name, or else the key in hex, which is put in `digits`. */
struct bytes key_name_text(struct context *context, uint32_t key, char digits[KEY_DIGITS_SIZE]);
void key_name_write(struct json *json, struct context *context, uint32_t key);

#endif
