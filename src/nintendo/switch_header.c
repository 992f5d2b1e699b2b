#include "nintendo/switch_header.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/document_errors.h"

enum {
    VERSION_OFFSET = 8,
    NAME_POINTER_OFFSET = 16,
    MAX_NAME = 1024,
    DICTIONARY_COUNT_OFFSET = 4,
    DICTIONARY_ENTRIES_OFFSET = 0x18, /* after the root */
    DICTIONARY_ENTRY_SIZE = 16,
    ENTRY_NAME_OFFSET = 8,
};

void switch_put_version(struct json *json, uint32_t version)
{
    char text[sizeof "65535.255.255"];
    snprintf(text, sizeof text, "%u.%u.%u", version >> 16, version >> 8 & 0xFF, version & 0xFF);
    json_put_string(json, "version", text);
}

void switch_header_put_version(struct cursor *in, struct json *json)
{
    switch_put_version(json, cursor_u32_at(in, VERSION_OFFSET));
}

void switch_header_put_name(struct cursor *in, struct json *json)
{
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

void switch_document_put_version(struct document *document)
{
    switch_put_version(document->json, document_u32(document, VERSION_OFFSET));
}

void switch_document_put_name(struct document *document)
{
    struct cursor in = document_at(document, 0);
    switch_header_put_name(&in, document->json);
}

void switch_document_check_size(struct document *document)
{
    uint32_t stated = document_u32(document, SWITCH_SIZE_OFFSET);
    if (stated <= document->file.size || !document_ok(document))
        return;
    struct error fault = {0};
    format_error(&fault, document->file.size, "it is cut short: its header gives %" PRIu32 " bytes",
                 stated);
    document_put_error(document, &fault);
}

struct bytes switch_name(const struct document *document, uint64_t offset)
{
    uint64_t name = document_u64(document, offset);
    return name == 0 ? bytes_of("", 0)
                     : document_bytes(document, name + 2, document_u16(document, name));
}

struct switch_dictionary switch_dictionary(struct document *document, uint64_t offset)
{
    uint64_t start = document_u64(document, offset);
    uint32_t count = start == 0 ? 0 : document_u32(document, start + DICTIONARY_COUNT_OFFSET);
    return (struct switch_dictionary){start,
                                      document_count(document, start + DICTIONARY_ENTRIES_OFFSET,
                                                     count, DICTIONARY_ENTRY_SIZE, "names")};
}

uint64_t switch_dictionary_name(struct switch_dictionary dictionary, size_t index)
{
    return dictionary.offset + DICTIONARY_ENTRIES_OFFSET + index * DICTIONARY_ENTRY_SIZE +
           ENTRY_NAME_OFFSET;
}
