/* UUIDs as 8-4-4-4-12 hex digits. */
#ifndef TEXT_UUID_H
#define TEXT_UUID_H

#include "base/bytes.h"

enum {
    UUID_SIZE = 16,
    UUID_LENGTH = 36,
};

/* In the order of the bytes. Writes no terminator, and returns the end. */
char *uuid_write(char *to, const uint8_t uuid[UUID_SIZE]);
bool uuid_parse(const char *text, uint8_t uuid[UUID_SIZE]);

/* Converts to or from a Windows GUID, whose first three parts are little-endian. */
void uuid_swap_guid(uint8_t uuid[UUID_SIZE]);

#endif
