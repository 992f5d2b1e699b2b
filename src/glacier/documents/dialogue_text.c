/* A DLGE's subtitles. A speaker is named in the text, or by a case of the switch between people. */
#include "format/name_lists.h"
#include "glacier/documents/dialogue_event.h"
#include "glacier/documents/prose.h"
#include "glacier/settings/cipher.h"
#include "text/key_set.h"
#include "text/text.h"

#define SPEAKER_SWITCH "AI_NPC_ID"

struct subtitle_list {
    struct dialogue_event event;
    struct text_sink *sink;
    struct key_set keys;
};

/* `cases` are the u32 keys of the people who may say it. */
static void append_cases(struct buffer *out, struct context *context, struct bytes cases)
{
    for (size_t at = 0; at < cases.size; at += sizeof(uint32_t)) {
        char digits[KEY_DIGITS_SIZE];
        buffer_append_string(out, at > 0 ? ", " : "");
        text_append(out, key_name_text(context, load_u32(cases.data + at, ORDER_LITTLE), digits));
    }
}

static void list_clip(struct subtitle_list *list, struct cursor *in, struct bytes cases)
{
    struct dialogue_event *event = &list->event;
    struct clip clip = {0};
    dialogue_read_clip(in, &event->languages, &clip);
    char digits[KEY_DIGITS_SIZE];
    struct bytes key = key_set_claim(&list->keys, dialogue_clip_name(event, &clip, digits));
    SCOPED(buffer_free) struct buffer speakers = buffer_empty(SIZE_MAX);
    append_cases(&speakers, event->document->subject->context, cases);
    for (unsigned slot = 0; slot < event->languages.count; slot++) {
        struct bytes text =
            cipher_decrypt(CIPHER_TEXT, clip.translations[slot].subtitle, &event->scratch);
        if (speakers.size == 0)
            prose_append_speakers(&speakers, text);
        if (text.size > 0)
            list->sink->string(list->sink,
                               &(struct game_string){key, text, buffer_bytes(&speakers),
                                                     language_name(&event->languages, slot), slot});
    }
}

static bool list_node(struct subtitle_list *list, struct document *document,
                      const struct child_link *link, struct bytes cases, unsigned depth)
{
    enum node_kind kind;
    struct cursor in;
    if (!dialogue_enter(&list->event, link, depth, &kind, &in))
        return false;
    if (kind == KIND_CLIP) {
        list_clip(list, &in, cases);
        document->work += cases.size;
        return document_ok(document);
    }
    bool picks_speaker =
        cursor_u32(&in) == name_hash(bytes_of_string(SPEAKER_SWITCH)) && kind == KIND_SWITCH;
    cursor_skip(&in, sizeof(uint32_t));
    for (uint32_t count = cursor_u32(&in); count > 0; count--) {
        struct child_link child = dialogue_read_link(&in, kind);
        if (!list_node(list, document, &child, picks_speaker ? child.values : cases, depth + 1))
            return false;
    }
    return true;
}

void dialogue_list_subtitles(struct document *document, struct text_sink *sink)
{
    struct subtitle_list list = {.sink = sink};
    if (dialogue_open(&list.event, document)) {
        struct child_link root = dialogue_root(&list.event);
        list_node(&list, document, &root, bytes_of("", 0), 0);
    }
    dialogue_close(&list.event);
    key_set_free(&list.keys);
}
