/*
 * MSBT, the game's text, in either byte order:
 *
 *     "MsgStdBn", byte-order mark, u16 0, u8 encoding, u8 version, u16 count of sections
 *     from 32, sections aligned to 16: tag, u32 size, 8 bytes, body
 *
 *     LBL1  u32 count of buckets; for each, u32 count and offset of its labels:
 *           u8 length, the characters, u32 message
 *     NLI1  in place of labels: u32 count; for each, u32 id, u32 message
 *     TXT2  u32 count, u32 offset of each message, the messages
 *     ATR1  u32 count, u32 record size, a record for each message, perhaps strings
 *     TSY1  u32 style of each message
 */
#ifndef NINTENDO_MESSAGES_MSBT_H
#define NINTENDO_MESSAGES_MSBT_H

#include "format/document.h"

#define MSBT_MAGIC "MsgStdBn"

enum msbt_section {
    MSBT_LABELS,
    MSBT_IDS,
    MSBT_TEXTS,
    MSBT_ATTRIBUTES,
    MSBT_STYLES,
    MSBT_SECTION_COUNT,
};

struct msbt_entry {
    struct bytes label; /* `data` is NULL if the message has no label */
    uint32_t id;        /* the message's number if `is_unnamed` */
    uint32_t message;
    bool is_unnamed;
};

struct msbt_tag {
    uint16_t group, type;
    bool is_closing;
    struct bytes parameters;
};

struct msbt {
    struct document *document;
    unsigned unit_size;                        /* of the encoding: 1, 2 or 4 */
    struct range sections[MSBT_SECTION_COUNT]; /* zero if absent */
    uint32_t message_count;
    struct msbt_entry *entries; /* at least one for each message, in the messages' order */
    size_t count, capacity;
};

/* Call msbt_close even if this fails. */
bool msbt_open(struct msbt *msbt, struct document *document);
void msbt_close(struct msbt *msbt);

/* A cursor from `offset` within a section to the section's end. */
struct cursor msbt_at(const struct msbt *msbt, enum msbt_section section, uint64_t offset);
struct cursor msbt_message(const struct msbt *msbt, uint32_t message);

/* Appends the text up to the next control tag, and reads that. False at the end of the message. */
bool msbt_read_to_tag(const struct msbt *msbt, struct cursor *in, struct buffer *out,
                      struct msbt_tag *tag);

/* Appends whole code units of the file's encoding as UTF-8. */
void msbt_append_units(const struct msbt *msbt, struct bytes units, struct buffer *out);

#endif
