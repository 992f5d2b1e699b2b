#include "glacier/documents/dialogue_event.h"

#include "base/bounds.h"
#include "base/memory.h"
#include "format/name_lists.h"
#include "glacier/meta/references.h"
#include "glacier/names/hash_list.h"
#include "glacier/settings/cipher.h"

enum {
    RECORDS_OFFSET = 8,
    HANDLE_SIZE = 2,
    MIN_CHILD_SIZE = 6,
};

void dialogue_read_clip(struct cursor *in, const struct languages *languages, struct clip *clip)
{
    clip->sound_tag = cursor_u32(in);
    clip->recording = cursor_u32(in);
    for (size_t slot = 0; slot < languages->count; slot++) {
        struct translation *translation = &clip->translations[slot];
        if (slot == 0 || languages->is_first_game)
            cursor_skip(in, sizeof(uint32_t));
        translation->audio = cursor_u32(in);
        translation->animation = cursor_u32(in);
        translation->subtitle = cursor_bytes(in, cursor_u32(in));
        if (translation->subtitle.size % CIPHER_BLOCK_SIZE != 0)
            cursor_fail(in, "encrypted text ends within a block");
    }
}

struct child_link dialogue_read_link(struct cursor *in, enum node_kind parent)
{
    uint16_t handle = cursor_u16(in);
    return (struct child_link){parent, handle,
                               cursor_bytes(in, (uint64_t)cursor_u32(in) * sizeof(uint32_t))};
}

static void skip_record(struct cursor *in, const struct languages *languages, enum node_kind kind)
{
    struct clip clip;
    if (kind == KIND_CLIP) {
        dialogue_read_clip(in, languages, &clip);
        return;
    }
    cursor_skip(in, 2 * sizeof(uint32_t));
    size_t count = cursor_count(in, cursor_u32(in), MIN_CHILD_SIZE, "children");
    for (size_t i = 0; i < count && cursor_ok(in); i++)
        dialogue_read_link(in, kind);
}

static struct records *records_of(struct dialogue_event *event, unsigned kind)
{
    return kind == KIND_CLIP ? &event->clips : &event->containers;
}

/* Whether, with these languages, the records end just before the root's handle. */
static bool locate_records(struct dialogue_event *event)
{
    struct error ignored = {0};
    struct cursor in = cursor_over(event->document->file, ORDER_LITTLE, &ignored);
    event->clips.count = event->containers.count = 0;
    cursor_skip(&in, RECORDS_OFFSET);
    while (cursor_remaining(&in) > HANDLE_SIZE) {
        uint32_t offset = (uint32_t)cursor_offset(&in);
        uint8_t kind = cursor_u8(&in);
        struct records *records = records_of(event, kind);
        if (kind < KIND_CLIP || kind > KIND_SEQUENCE || records->count == MAX_RECORDS)
            return false;
        records->offsets[records->count++] = offset;
        skip_record(&in, &event->languages, kind);
    }
    return cursor_remaining(&in) == HANDLE_SIZE;
}

bool dialogue_open(struct dialogue_event *event, const struct document *document)
{
    static const uint8_t likeliest_first[] = {10, 13, 12, 9, 6, 11, 8, 7, 5, 4, 3, 2};
    event->document = document;
    event->scratch = buffer_empty(SIZE_MAX);
    for (size_t i = 0; i < 2 * COUNT_OF(likeliest_first); i++) {
        event->languages = (struct languages){likeliest_first[i / 2], .is_first_game = i % 2};
        if (locate_records(event))
            return true;
    }
    return format_error(event->document->error, RECORDS_OFFSET,
                        "its records do not fit with any number of languages");
}

void dialogue_close(struct dialogue_event *event)
{
    buffer_free(&event->scratch);
}

struct child_link dialogue_root(const struct dialogue_event *event)
{
    struct cursor in = document_at(event->document, event->document->file.size - HANDLE_SIZE);
    return (struct child_link){.handle = cursor_u16(&in)};
}

bool dialogue_enter(struct dialogue_event *event, const struct child_link *link, unsigned depth,
                    enum node_kind *kind, struct cursor *in)
{
    const struct document *document = event->document;
    *kind = link->handle >> INDEX_BITS;
    size_t index = link->handle % MAX_RECORDS;
    struct records *records = records_of(event, *kind);
    uint32_t offset = index < records->count ? records->offsets[index] : 0;
    if (offset == 0 || document->file.data[offset] != *kind)
        return format_error(document->error, NO_OFFSET,
                            "the handle 0x%04x names no record, or one used before", link->handle);
    if (depth > MAX_VALUE_DEPTH)
        return format_error(document->error, offset, "containers are nested past the limit of %d",
                            MAX_VALUE_DEPTH);
    records->offsets[index] = 0;
    *in = document_at(document, offset + 1);
    return true;
}

/* The referenced file's name without its extension, if that hashes to `key`; else empty. */
static struct bytes recording_name(const struct dialogue_event *event, uint32_t index, uint32_t key)
{
    const struct references *references = event->document->parsed;
    struct bytes none = bytes_of("", 0);
    if (index >= references->count)
        return none;
    struct bytes path =
        hash_list_find(event->document->subject->context, references->ids[index]).text;
    const uint8_t *slash = memrchr(path.data, '/', path.size);
    const uint8_t *dot = slash ? memchr(slash, '.', (size_t)(path.data + path.size - slash)) : NULL;
    struct bytes stem = dot ? bytes_of(slash + 1, (size_t)(dot - slash - 1)) : none;
    return name_hash(stem) == key ? stem : none;
}

struct bytes dialogue_clip_name(const struct dialogue_event *event, const struct clip *clip,
                                char digits[KEY_DIGITS_SIZE])
{
    struct bytes name =
        recording_name(event, clip->translations[ENGLISH_SLOT].audio, clip->recording);
    return name.size > 0
               ? name
               : key_name_text(event->document->subject->context, clip->recording, digits);
}
