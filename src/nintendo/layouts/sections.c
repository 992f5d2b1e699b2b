#include "nintendo/layouts/sections.h"

#include <stdio.h>

#include "nintendo/header.h"

enum {
    MARK_OFFSET = 4,
    HEADER_SIZE = 6,
    VERSION = 8,
    SECTION_COUNT = 16,
    TAG_SIZE = 4,
    SECTION_HEADER_SIZE = 8,
    FIRST_LATE_VERSION = 8,
};

static void put_version(struct document *document)
{
    uint32_t version = document_u32(document, VERSION);
    char text[sizeof "255.255.65535"];
    snprintf(text, sizeof text, "%u.%u.%u", version >> 24, version >> 16 & UINT8_MAX,
             version & UINT16_MAX);
    json_put_string(document->json, "version", text);
}

void sections_write(struct document *document, const char *format, document_writer *put_body)
{
    header_write(document, &(struct header){format, MARK_OFFSET, .put_version = put_version,
                                            .put_body = put_body});
}

bool sections_are_late(const struct document *document)
{
    return document_u32(document, VERSION) >> 24 >= FIRST_LATE_VERSION;
}

struct section section_next(struct document *document, struct section section)
{
    if (section.following == 0 || !document_ok(document))
        return (struct section){0};
    uint32_t size = document_u32(document, section.end + TAG_SIZE);
    if (size < SECTION_HEADER_SIZE)
        format_error(document->error, section.end, "a section is smaller than its header");
    document->work++;
    if (!document_span(document, section.end, size) || !document_ok(document))
        return (struct section){0};
    return (struct section){section.end, section.end + size, section.following - 1};
}

struct section section_first(struct document *document)
{
    struct section header = {0, document_u16(document, HEADER_SIZE),
                             document_u16(document, SECTION_COUNT)};
    if (header.end <= SECTION_COUNT)
        format_error(document->error, HEADER_SIZE, "the header's size is too small");
    return section_next(document, header);
}

bool section_is(const struct document *document, struct section section, const char *tag)
{
    return section.offset != 0 && memcmp(document->file.data + section.offset, tag, TAG_SIZE) == 0;
}

bool section_is_one_of(const struct document *document, struct section section, const char *tags)
{
    while (*tags != '\0' && !section_is(document, section, tags))
        tags += TAG_SIZE;
    return *tags != '\0';
}

uint64_t section_find(struct document *document, const char *tag)
{
    struct section section = section_first(document);
    while (section.offset != 0 && !section_is(document, section, tag))
        section = section_next(document, section);
    return section.offset;
}

void sections_put_undecoded(struct document *document, const char *known)
{
    bool has_any = false;
    for (struct section section = section_first(document); section.offset != 0;
         section = section_next(document, section)) {
        if (section_is_one_of(document, section, known))
            continue;
        if (!has_any)
            json_put_line_array(document->json, "undecoded_sections");
        has_any = true;
        json_text(document->json, document_bytes(document, section.offset, TAG_SIZE));
    }
    if (has_any)
        json_end_array(document->json);
}

void sections_write_string(const struct document *document, uint64_t list, size_t index)
{
    json_text(document->json,
              document_string(document, list + document_u32(document, list + 4 * index)));
}

void sections_put_strings(const struct document *document, const char *key, uint64_t list,
                          size_t count)
{
    json_put_array(document->json, key);
    for (size_t i = 0; i < count && document_ok(document); i++)
        sections_write_string(document, list, i);
    json_end_array(document->json);
}

void sections_write_names(const struct document *document, uint64_t first, size_t count,
                          size_t stride, size_t size)
{
    json_begin_line_array(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++)
        json_text(document->json, document_padded_string(document, first + i * stride, size));
    json_end_array(document->json);
}
