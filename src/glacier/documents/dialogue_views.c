/* A DLGE as JSON, and its subtitles as plain lines for grep. */
#include "format/formats.h"
#include "glacier/documents/dialogue_event.h"
#include "glacier/documents/prose.h"
#include "glacier/resource_json.h"
#include "glacier/settings/cipher.h"

enum {
    FULL_WEIGHT = 0xFFFFFF,
};

static void put_key(const struct document *document, const char *name, uint32_t key)
{
    json_key(document->json, name);
    key_name_write(document->json, document->subject->context, key);
}

static void put_translation(struct dialogue_event *event, const struct clip *clip, size_t slot)
{
    const struct document *document = event->document;
    const struct translation *translation = &clip->translations[slot];
    const char *language = language_name(&event->languages, slot);
    struct bytes subtitle = cipher_decrypt(CIPHER_TEXT, translation->subtitle, &event->scratch);
    if (slot == ENGLISH_SLOT ||
        (translation->audio == NO_REFERENCE && translation->animation == NO_REFERENCE)) {
        if (subtitle.size > 0)
            json_put_text(document->json, language, subtitle);
        return;
    }
    json_put_object(document->json, language);
    resource_json_put_reference(document, "wav", translation->audio);
    resource_json_put_reference(document, "ffx", translation->animation);
    if (subtitle.size > 0)
        json_put_text(document->json, "subtitle", subtitle);
    json_end_object(document->json);
}

static void put_clip(struct dialogue_event *event, struct cursor *in)
{
    const struct document *document = event->document;
    struct clip clip = {0};
    dialogue_read_clip(in, &event->languages, &clip);
    const struct translation *english = &clip.translations[ENGLISH_SLOT];
    char digits[KEY_DIGITS_SIZE];
    json_put_text(document->json, "wavName", dialogue_clip_name(event, &clip, digits));
    put_key(document, "soundtag", clip.sound_tag);
    resource_json_put_reference(document, "defaultWav", english->audio);
    resource_json_put_reference(document, "defaultFfx", english->animation);
    json_put_object(document->json, "languages");
    for (size_t slot = 0; slot < event->languages.count; slot++)
        put_translation(event, &clip, slot);
    json_end_object(document->json);
}

static void put_link(const struct document *document, const struct child_link *link)
{
    struct json *json = document->json;
    if (link->parent == KIND_RANDOM && link->values.size > 0) {
        json_key(json, "weight");
        json_double(json, (double)load_u32(link->values.data, ORDER_LITTLE) / FULL_WEIGHT);
    } else if (link->parent == KIND_SWITCH) {
        json_put_array(json, "cases");
        for (size_t at = 0; at < link->values.size && json_ok(json); at += sizeof(uint32_t))
            key_name_write(json, document->subject->context,
                           load_u32(link->values.data + at, ORDER_LITTLE));
        json_end_array(json);
    }
}

static bool write_node(struct dialogue_event *event, const struct child_link *link, unsigned depth);

static bool put_container(struct dialogue_event *event, struct cursor *in, enum node_kind kind,
                          unsigned depth)
{
    const struct document *document = event->document;
    uint32_t group = cursor_u32(in);
    uint32_t default_case = cursor_u32(in);
    if (kind == KIND_SWITCH) {
        put_key(document, "switchKey", group);
        put_key(document, "default", default_case);
    }
    json_put_array(document->json, "containers");
    for (uint32_t count = cursor_u32(in); count > 0; count--) {
        struct child_link link = dialogue_read_link(in, kind);
        if (!write_node(event, &link, depth + 1))
            return false;
    }
    json_end_array(document->json);
    return true;
}

static bool write_node(struct dialogue_event *event, const struct child_link *link, unsigned depth)
{
    static const char *const kind_names[] = {[KIND_CLIP] = "WavFile",
                                             [KIND_RANDOM] = "Random",
                                             [KIND_SWITCH] = "Switch",
                                             [KIND_SEQUENCE] = "Sequence"};
    const struct document *document = event->document;
    enum node_kind kind;
    struct cursor in;
    if (!dialogue_enter(event, link, depth, &kind, &in))
        return false;
    json_begin_object(document->json);
    json_put_string(document->json, "type", kind_names[kind]);
    put_link(document, link);
    if (kind == KIND_CLIP)
        put_clip(event, &in);
    else if (!put_container(event, &in, kind, depth))
        return false;
    json_end_object(document->json);
    return true;
}

static void write_event(struct document *document)
{
    SCOPED(dialogue_close) struct dialogue_event event;
    if (!dialogue_open(&event, document))
        return;
    struct cursor in = document_at(document, 0);
    resource_json_begin(document);
    resource_json_put_reference(document, "DITL", cursor_u32(&in));
    resource_json_put_reference(document, "CLNG", cursor_u32(&in));
    json_key(document->json, "rootContainer");
    struct child_link root = dialogue_root(&event);
    write_node(&event, &root, 0);
    json_end_object(document->json);
}

static void write_lines(struct document *document)
{
    prose_write_lines(document, dialogue_list_subtitles, true);
}

static bool list_text(const struct subject *subject, struct text_sink *sink, struct error *error)
{
    return document_list_text(subject, dialogue_list_subtitles, sink, error);
}

const struct reader glacier_dlge_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".dlge"),
    .parser = &references_parser,
    .views = VIEWS({".json", LIST_JSON, .write = write_event},
                   {".txt", LIST_TEXT, .write = write_lines}),
    .text = {list_text},
    .is_fully_decoded = true,
};
