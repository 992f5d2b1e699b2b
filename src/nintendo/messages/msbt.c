#include "nintendo/messages/msbt.h"

#include <inttypes.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "nintendo/signature.h"
#include "text/text.h"

#define MAX_ENTRIES MIB

enum {
    HEADER_SIZE = 32,
    LAST_ENCODING = 2, /* UTF-8, UTF-16, UTF-32 */
    SECTION_ALIGNMENT = 16,
    MIN_LABEL = 5,
    OPENING_TAG = 0x0E, /* u16 group, u16 type, u16 size, the parameters */
    CLOSING_TAG = 0x0F, /* u16 group, u16 type */
};

static void read_section(struct msbt *msbt, struct cursor *in)
{
    static const char *const tags[MSBT_SECTION_COUNT] = {"LBL1", "NLI1", "TXT2", "ATR1", "TSY1"};
    cursor_align(in, SECTION_ALIGNMENT);
    struct bytes tag = cursor_bytes(in, 4);
    uint32_t size = cursor_u32(in);
    cursor_skip(in, 8);
    for (size_t i = 0; i < MSBT_SECTION_COUNT; i++) {
        if (bytes_start_with(tag, tags[i]))
            msbt->sections[i] = (struct range){cursor_offset(in), size};
    }
    cursor_skip(in, size);
}

static bool read_sections(struct msbt *msbt)
{
    struct cursor in = document_at(msbt->document, strlen(MSBT_MAGIC));
    signature_read_order(&in);
    msbt->document->order = in.order;
    cursor_skip(&in, 2);
    uint8_t encoding = cursor_u8(&in);
    if (encoding > LAST_ENCODING)
        return cursor_fail(&in, "the text has the unknown encoding %u", encoding);
    msbt->unit_size = 1U << encoding;
    cursor_skip(&in, 1);
    uint16_t count = cursor_u16(&in);
    cursor_seek(&in, HEADER_SIZE);
    for (size_t i = 0; i < count && cursor_ok(&in); i++)
        read_section(msbt, &in);
    if (msbt->sections[MSBT_TEXTS].offset == 0)
        cursor_fail(&in, "there is no TXT2 section");
    return cursor_ok(&in);
}

struct cursor msbt_at(const struct msbt *msbt, enum msbt_section section, uint64_t offset)
{
    const struct document *document = msbt->document;
    struct range range = msbt->sections[section];
    struct cursor in = cursor_over(document->file, document->order, document->error);
    cursor_reset(&in, range.offset, range.offset + range.size);
    cursor_skip(&in, offset);
    return in;
}

/* Reads the count that starts a section, which may be absent. */
static size_t read_count(struct cursor *in, size_t item_size, const char *items)
{
    return cursor_remaining(in) == 0 ? 0 : cursor_count(in, cursor_u32(in), item_size, items);
}

static void add_entry(struct msbt *msbt, struct cursor *in, struct msbt_entry entry)
{
    if (entry.message >= msbt->message_count)
        cursor_fail(in, "a label is for message %" PRIu32 ", but there are only %" PRIu32,
                    entry.message, msbt->message_count);
    else if (msbt->count == MAX_ENTRIES)
        cursor_fail(in, "the messages pass the limit of %zu", MAX_ENTRIES);
    else if (ARRAY_RESERVE(msbt->entries, msbt->capacity, msbt->count + 1))
        msbt->entries[msbt->count++] = entry;
    else
        error_no_memory(in->error);
}

static void read_labels(struct msbt *msbt)
{
    struct cursor buckets = msbt_at(msbt, MSBT_LABELS, 0);
    size_t bucket_count = read_count(&buckets, 8, "buckets of labels");
    for (size_t i = 0; i < bucket_count && document_ok(msbt->document); i++) {
        uint32_t count = cursor_u32(&buckets);
        uint32_t offset = cursor_u32(&buckets);
        if (count == 0)
            continue;
        /* Counted over all buckets, since they could share their labels. */
        if (msbt->count + count > msbt->sections[MSBT_LABELS].size / MIN_LABEL)
            cursor_fail(&buckets, "%" PRIu32 " more labels cannot fit in their section", count);
        struct cursor in = msbt_at(msbt, MSBT_LABELS, offset);
        for (size_t j = 0; j < count && document_ok(msbt->document); j++) {
            struct bytes label = cursor_bytes(&in, cursor_u8(&in));
            add_entry(msbt, &in, (struct msbt_entry){.label = label, .message = cursor_u32(&in)});
        }
    }
}

static void read_ids(struct msbt *msbt)
{
    struct cursor in = msbt_at(msbt, MSBT_IDS, 0);
    size_t count = read_count(&in, 8, "message ids");
    for (size_t i = 0; i < count && document_ok(msbt->document); i++) {
        uint32_t id = cursor_u32(&in);
        add_entry(msbt, &in, (struct msbt_entry){.id = id, .message = cursor_u32(&in)});
    }
}

static void add_unnamed(struct msbt *msbt, struct cursor *texts)
{
    bool *is_named = memory_zeroed(msbt->message_count, sizeof *is_named);
    if (!is_named) {
        error_no_memory(texts->error);
        return;
    }
    for (size_t i = 0; i < msbt->count; i++)
        is_named[msbt->entries[i].message] = true;
    for (uint32_t i = 0; i < msbt->message_count && document_ok(msbt->document); i++) {
        if (!is_named[i])
            add_entry(msbt, texts, (struct msbt_entry){.id = i, .message = i, .is_unnamed = true});
    }
    free(is_named);
}

static int compare_entries(const void *left, const void *right)
{
    const struct msbt_entry *a = left, *b = right;
    if (a->message != b->message)
        return a->message < b->message ? -1 : 1;
    if (a->label.data != b->label.data)
        return (uintptr_t)a->label.data < (uintptr_t)b->label.data ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

bool msbt_open(struct msbt *msbt, struct document *document)
{
    *msbt = (struct msbt){.document = document};
    if (!read_sections(msbt))
        return false;
    struct cursor texts = msbt_at(msbt, MSBT_TEXTS, 0);
    msbt->message_count = (uint32_t)read_count(&texts, 4, "messages");
    read_labels(msbt);
    read_ids(msbt);
    add_unnamed(msbt, &texts);
    if (msbt->count > 0)
        qsort(msbt->entries, msbt->count, sizeof *msbt->entries, compare_entries);
    return document_ok(document);
}

void msbt_close(struct msbt *msbt)
{
    free(msbt->entries);
}

struct cursor msbt_message(const struct msbt *msbt, uint32_t message)
{
    uint64_t pointer = msbt->sections[MSBT_TEXTS].offset + 4 + 4 * (uint64_t)message;
    return msbt_at(msbt, MSBT_TEXTS, document_u32(msbt->document, pointer));
}

static uint32_t load_unit(const struct msbt *msbt, const uint8_t *at)
{
    if (msbt->unit_size == 2)
        return load_u16(at, msbt->document->order);
    return msbt->unit_size == 1 ? *at : load_u32(at, msbt->document->order);
}

void msbt_append_units(const struct msbt *msbt, struct bytes units, struct buffer *out)
{
    if (msbt->unit_size == 1)
        buffer_append(out, units.data, units.size);
    else if (msbt->unit_size == 2)
        text_append_utf16(out, units, msbt->document->order);
    for (size_t i = 0; msbt->unit_size == 4 && i < units.size; i += 4)
        text_append_code_point(out, load_unit(msbt, units.data + i));
}

/* Appends text up to the next tag or the end. Returns the code unit found there. */
static uint32_t read_run(const struct msbt *msbt, struct cursor *in, struct buffer *out)
{
    const uint8_t *start = msbt->document->file.data + cursor_offset(in);
    size_t room = (size_t)cursor_remaining(in), step = msbt->unit_size, size = 0;
    for (; room - size >= step; size += step) {
        uint32_t unit = load_unit(msbt, start + size);
        if (unit == 0 || unit == OPENING_TAG || unit == CLOSING_TAG)
            break;
    }
    msbt_append_units(msbt, cursor_bytes(in, size), out);
    /* The last message may end with the section, without a terminator. */
    return cursor_remaining(in) < step ? 0 : (uint32_t)cursor_unsigned(in, msbt->unit_size);
}

bool msbt_read_to_tag(const struct msbt *msbt, struct cursor *in, struct buffer *out,
                      struct msbt_tag *tag)
{
    uint64_t start = cursor_offset(in);
    uint32_t unit = read_run(msbt, in, out);
    if (unit != 0) {
        tag->is_closing = unit == CLOSING_TAG;
        tag->group = cursor_u16(in);
        tag->type = cursor_u16(in);
        tag->parameters = cursor_bytes(in, tag->is_closing ? 0 : cursor_u16(in));
    }
    msbt->document->work += (size_t)(cursor_offset(in) - start);
    return buffer_check(out, in->error) && unit != 0;
}
