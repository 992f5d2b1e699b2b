#include "nintendo/switch_header.h"

#include <stdio.h>

#include "base/memory.h"

enum {
    VERSION_OFFSET = 8,
    NAME_POINTER_OFFSET = 16,
    MAX_NAME = 1024,
};

void switch_header_put(struct cursor *in, struct json *json)
{
    uint32_t version = cursor_u32_at(in, VERSION_OFFSET);
    char text[sizeof "65535.255.255"];
    snprintf(text, sizeof text, "%u.%u.%u", version >> 16, version >> 8 & 0xFF, version & 0xFF);
    json_put_string(json, "version", text);

    uint32_t name_offset = cursor_u32_at(in, NAME_POINTER_OFFSET);
    if (name_offset == 0)
        return;
    cursor_seek(in, name_offset);
    struct bytes room = cursor_bytes(in, MIN(cursor_remaining(in), MAX_NAME));
    size_t length = strnlen((const char *)room.data, room.size);
    if (length == room.size)
        cursor_fail(in, "the file's name has no end");
    json_put_text(json, "name", bytes_of(room.data, length));
}
