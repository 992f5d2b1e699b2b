/* An MSBT file as JSON, and as plain lines for grep. */
#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "format/formats.h"
#include "nintendo/messages/msbt_text.h"
#include "text/key_set.h"
#include "text/text.h"

enum {
    ATTRIBUTES_HEADER_SIZE = 8,
    NUMBER_LABEL_SIZE = sizeof "#4294967295",
};

struct attributes {
    uint32_t count, record_size;
    bool are_strings; /* each record is the offset of one */
};

static struct bytes label_of(const struct msbt_entry *entry, char storage[NUMBER_LABEL_SIZE])
{
    if (entry->label.data)
        return entry->label;
    snprintf(storage, NUMBER_LABEL_SIZE, "%s%" PRIu32, entry->is_unnamed ? "#" : "", entry->id);
    return bytes_of_string(storage);
}

/* The records are game-specific. Mod tools may truncate the table, which is not an error. */
static struct attributes read_attributes(const struct msbt *msbt)
{
    struct attributes attributes = {0};
    uint64_t size = msbt->sections[MSBT_ATTRIBUTES].size;
    if (size < ATTRIBUTES_HEADER_SIZE)
        return attributes;
    struct cursor in = msbt_at(msbt, MSBT_ATTRIBUTES, 0);
    attributes.count = cursor_u32(&in);
    attributes.record_size = cursor_u32(&in);
    if (attributes.record_size > 0)
        attributes.count =
            (uint32_t)MIN(attributes.count, cursor_remaining(&in) / attributes.record_size);
    uint64_t records_end =
        ATTRIBUTES_HEADER_SIZE + (uint64_t)attributes.count * attributes.record_size;
    attributes.are_strings = attributes.record_size == 4;
    for (size_t i = 0; attributes.are_strings && i < attributes.count; i++) {
        uint32_t offset = cursor_u32(&in);
        attributes.are_strings = offset >= records_end && offset < size;
    }
    return attributes;
}

static void put_text(const struct msbt *msbt, const char *key, struct cursor in)
{
    char storage[4 * KIB];
    SCOPED(buffer_free) struct buffer text = buffer_over(storage, sizeof storage, MAX_VIEW_SIZE);
    if (msbt->document->subject->view->listing == LIST_RESOLVED)
        msbt_read_named_text(msbt, &in, &text);
    else
        msbt_read_text(msbt, &in, &text);
    json_put_text(msbt->document->json, key, buffer_bytes(&text));
}

static void put_attribute(const struct msbt *msbt, const struct attributes *attributes,
                          uint32_t message)
{
    struct cursor in =
        msbt_at(msbt, MSBT_ATTRIBUTES,
                ATTRIBUTES_HEADER_SIZE + (uint64_t)message * attributes->record_size);
    if (attributes->are_strings) {
        put_text(msbt, "attribute_text", msbt_at(msbt, MSBT_ATTRIBUTES, cursor_u32(&in)));
        return;
    }
    json_key(msbt->document->json, "attribute");
    json_hex(msbt->document->json, cursor_bytes(&in, attributes->record_size));
}

static void write_message(const struct msbt *msbt, const struct attributes *attributes,
                          uint32_t message)
{
    struct json *json = msbt->document->json;
    struct range styles = msbt->sections[MSBT_STYLES];
    json_begin_object(json);
    put_text(msbt, "text", msbt_message(msbt, message));
    if (message < attributes->count)
        put_attribute(msbt, attributes, message);
    if (message < styles.size / 4)
        json_put_number(json, "style",
                        document_u32(msbt->document, styles.offset + 4 * (uint64_t)message));
    json_end_object(json);
}

static void write_messages(struct document *document)
{
    SCOPED(msbt_close) struct msbt msbt;
    if (msbt_open(&msbt, document)) {
        struct attributes attributes = read_attributes(&msbt);
        SCOPED(key_set_free) struct key_set keys = {0};
        json_begin_object(document->json);
        for (size_t i = 0; i < msbt.count && document_ok(document); i++) {
            char storage[NUMBER_LABEL_SIZE];
            key_set_write(&keys, document->json, label_of(&msbt.entries[i], storage));
            write_message(&msbt, &attributes, msbt.entries[i].message);
        }
        json_end_object(document->json);
    }
}

static void write_line(const struct msbt *msbt, const struct msbt_entry *entry)
{
    struct buffer *out = msbt->document->out;
    char label[NUMBER_LABEL_SIZE], storage[4 * KIB];
    SCOPED(buffer_free) struct buffer prose = buffer_over(storage, sizeof storage, MAX_VIEW_SIZE);
    struct cursor in = msbt_message(msbt, entry->message);
    msbt_read_prose(msbt, &in, &prose);
    text_flatten(&prose);
    text_append_escaped(out, label_of(entry, label));
    buffer_append_byte(out, '\t');
    text_append(out, buffer_bytes(&prose));
    buffer_append_byte(out, '\n');
}

static void write_lines(struct document *document)
{
    SCOPED(msbt_close) struct msbt msbt;
    bool is_open = msbt_open(&msbt, document);
    for (size_t i = 0; is_open && i < msbt.count && document_ok(document); i++)
        write_line(&msbt, &msbt.entries[i]);
}

static void list_messages(struct document *document, struct text_sink *sink)
{
    SCOPED(msbt_close) struct msbt msbt;
    SCOPED(buffer_free) struct buffer text = buffer_empty(MAX_VIEW_SIZE);
    bool is_open = msbt_open(&msbt, document);
    for (size_t i = 0; is_open && i < msbt.count && document_ok(document); i++) {
        char label[NUMBER_LABEL_SIZE];
        struct cursor in = msbt_message(&msbt, msbt.entries[i].message);
        buffer_rewind(&text, 0);
        msbt_read_named_text(&msbt, &in, &text);
        if (cursor_ok(&in))
            sink->string(sink, &(struct game_string){label_of(&msbt.entries[i], label),
                                                     buffer_bytes(&text)});
    }
}

static bool list_text(const struct subject *subject, struct text_sink *sink, struct error *error)
{
    return document_list_text(subject, list_messages, sink, error);
}

/* A region and a language, as in Mals/USen.Product.121.sarc and Bootup_USen.pack. */
static const char *const languages[] = {
    "USen", "EUen", "JPja", "USfr", "EUfr", "USes", "EUes", "EUde", "EUit",
    "EUnl", "EUru", "USpt", "EUpt", "CNzh", "TWzh", "KRko", NULL,
};

const struct reader msbt_reader = {
    .name = "MSBT",
    .games = FROM_EITHER_ZELDA,
    .extensions = EXTENSIONS(".msbt"),
    .magic = MSBT_MAGIC,
    .views = VIEWS({".json", LIST_JSON, .write = write_messages},
                   {".txt", LIST_TEXT, .write = write_lines},
                   {".resolved.json", LIST_RESOLVED, .write = write_messages}),
    .text = {list_text, languages},
    .is_fully_decoded = true,
};
