/*
 * A DLGE, little-endian:
 *
 *     u32 reference indices of the DITL and the CLNG, records, u16 handle of the root
 *     clip:      u8 kind, u32 sound tag, u32 key of the recording's name, u32 zero, and for each
 *                language u32 audio reference, u32 animation reference, u32 size, the subtitle
 *     container: u8 kind, u32 switch group, u32 default case, u32 count,
 *                and for each child u16 handle, u32 count, u32 values
 *
 * HITMAN 1 has the zero before each language instead. A handle is 4 bits of kind and 12 of index;
 * clips are numbered apart from containers. The number of languages is not stored.
 */
#ifndef GLACIER_DOCUMENTS_DIALOGUE_EVENT_H
#define GLACIER_DOCUMENTS_DIALOGUE_EVENT_H

#include "format/document.h"
#include "glacier/documents/languages.h"
#include "glacier/names/key_names.h"

enum node_kind {
    KIND_CLIP = 1,
    KIND_RANDOM,
    KIND_SWITCH,
    KIND_SEQUENCE,
};

enum {
    INDEX_BITS = 12,
    MAX_RECORDS = 1 << INDEX_BITS,
};

struct records {
    uint32_t offsets[MAX_RECORDS]; /* 0 once entered, which rules out loops */
    size_t count;
};

struct dialogue_event {
    const struct document *document;
    struct languages languages;
    struct records clips, containers;
    struct buffer scratch; /* for decrypting */
};

struct translation {
    uint32_t audio, animation;
    struct bytes subtitle;
};

struct clip {
    uint32_t sound_tag, recording;
    struct translation translations[MAX_KNOWN_SLOTS];
};

/* A container's entry for one child: its handle, and its weight or its switch cases. */
struct child_link {
    enum node_kind parent;
    uint16_t handle;
    struct bytes values;
};

/* Finds the records. Call dialogue_close also on failure. */
bool dialogue_open(struct dialogue_event *event, const struct document *document);
void dialogue_close(struct dialogue_event *event);

struct child_link dialogue_root(const struct dialogue_event *event);

/* Gives the kind of the record that `link` leads to, and a cursor after that byte. */
bool dialogue_enter(struct dialogue_event *event, const struct child_link *link, unsigned depth,
                    enum node_kind *kind, struct cursor *in);

void dialogue_read_clip(struct cursor *in, const struct languages *languages, struct clip *clip);
struct child_link dialogue_read_link(struct cursor *in, enum node_kind parent);

/* The name of the clip's recording, or else its key in hex, which is put in `digits`. */
struct bytes dialogue_clip_name(const struct dialogue_event *event, const struct clip *clip,
                                char digits[KEY_DIGITS_SIZE]);

/* Gives the subtitles of all clips, with the speakers that the file names. */
void dialogue_list_subtitles(struct document *document, struct text_sink *sink);

#endif
