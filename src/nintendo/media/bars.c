/*
 * BARS, a bank of sounds:
 *
 *     "BARS", u32 size, byte-order mark, u16 version, u32 count
 *     for each sound: u32 CRC32 of its name
 *     for each sound: u32 offset of its AMTA metadata, u32 offset of its data
 *
 * The name is in the metadata, and the sound's size only in the sound.
 */
#include <inttypes.h>
#include <stdio.h>

#include "base/memory.h"
#include "format/formats.h"
#include "format/name_lists.h"
#include "nintendo/media/amta.h"
#include "nintendo/media/bwav.h"
#include "nintendo/signature.h"
#include "stream/compose.h"
#include "stream/stream_cursor.h"

#define NO_SOUND UINT32_MAX

enum {
    MARK_OFFSET = 8,
    ROW_SIZE = 12,
    MAGIC_SIZE = 4,
    SOUND_SIZE_OFFSET = 0x0C, /* in FWAV and FSTP */

    AMTA_BLOCKS_VERSION = 4, /* up to here it has DATA and STRG blocks */
    AMTA_STRINGS_POINTER_OFFSET = 0x18,
    AMTA_NAME_POINTER_OFFSET = 0x24,
    AMTA_BLOCK_HEADER_SIZE = 8,
    EXTENSION_ROOM = 8,
};

struct bars_sound {
    uint32_t name_hash;
    struct range metadata, data;
};

static bool probe(struct bytes head, uint64_t size)
{
    (void)size;
    return bytes_start_with(head, "BARS") && head.size >= MARK_OFFSET + 2 &&
           (load_u16(head.data + MARK_OFFSET, ORDER_LITTLE) == BYTE_ORDER_MARK ||
            load_u16(head.data + MARK_OFFSET, ORDER_BIG) == BYTE_ORDER_MARK);
}

static void seek_name(struct cursor *in, uint64_t start, unsigned major_version)
{
    if (major_version > AMTA_BLOCKS_VERSION) {
        cursor_seek(in, start + AMTA_NAME_POINTER_OFFSET);
        cursor_seek(in, start + AMTA_NAME_POINTER_OFFSET + cursor_u32(in));
        return;
    }
    uint64_t data = start + cursor_u32(in) + AMTA_BLOCK_HEADER_SIZE;
    uint64_t strings =
        start + cursor_u32_at(in, start + AMTA_STRINGS_POINTER_OFFSET) + AMTA_BLOCK_HEADER_SIZE;
    cursor_seek(in, data);
    cursor_seek(in, strings + cursor_u32(in));
}

/* Sets the metadata's size, and replaces `name` if the stored name matches the sound's hash. */
static void read_metadata(struct cursor *in, struct bars_sound *sound, char name[NAME_SIZE])
{
    cursor_seek(in, sound->metadata.offset);
    signature_read(in, "AMTA", MAGIC_SIZE);
    uint16_t version = cursor_u16(in);
    uint32_t size = cursor_u32(in);
    if (cursor_ok(in))
        sound->metadata.size = MIN(size, in->end - sound->metadata.offset);
    seek_name(in, sound->metadata.offset, version >> 8);
    struct bytes text = cursor_bytes(in, MIN(cursor_remaining(in), NAME_SIZE - 1));
    size_t length = strnlen((const char *)text.data, text.size);
    if (length > 0 && name_hash(bytes_of(text.data, length)) == sound->name_hash)
        *(char *)mempcpy(name, text.data, length) = '\0';
}

static bool measure_bwav(struct stream *bank, struct range *data, struct error *error)
{
    struct bwav sound;
    SCOPED_STREAM struct stream *rest =
        stream_slice(bank, data->offset, bank->size - data->offset, error);
    bool is_read = rest && bwav_read(rest, &sound, error);
    if (is_read)
        data->size = sound.size;
    else if (error->offset != NO_OFFSET)
        error->offset += data->offset;
    return is_read;
}

/* Sets the sound's size. Returns its file extension, or NULL after an error. */
static const char *measure_sound(struct cursor *in, struct stream *bank, struct range *data)
{
    cursor_seek(in, data->offset);
    struct bytes magic = cursor_bytes(in, MAGIC_SIZE);
    if (bytes_start_with(magic, "BWAV"))
        return measure_bwav(bank, data, in->error) ? ".bwav" : NULL;
    bool is_prefetch = bytes_start_with(magic, "FSTP");
    cursor_seek(in, data->offset);
    signature_read(in, is_prefetch ? "FSTP" : "FWAV", MAGIC_SIZE);
    data->size = cursor_u32_at(in, data->offset + SOUND_SIZE_OFFSET);
    if (!cursor_ok(in) || !stream_has_range(bank, data->offset, data->size, in->error))
        return NULL;
    return is_prefetch ? ".bfstp" : ".bfwav";
}

static struct range metadata_range(const struct subject *subject)
{
    return ((const struct bars_sound *)subject->state)[subject->item].metadata;
}

static bool write_metadata(const struct subject *subject, struct json *json, struct error *error)
{
    struct range range = metadata_range(subject);
    SCOPED_STREAM struct stream *content =
        stream_slice(subject->content, range.offset, range.size, error);
    struct subject metadata = *subject;
    metadata.content = content;
    metadata.reader = &amta_reader;
    return content && document_run(&metadata, amta_write, json, error);
}

/* Reports the cursor's failure, if any, and readies it for the next part of the bank. */
static void report_fault(struct cursor *in, struct catalog *catalog, const char *name)
{
    if (in->error->code != 0) {
        error_prefix(in->error, "sound %s: ", name);
        catalog_add_fault(catalog, in->error);
        error_clear(in->error);
    }
    cursor_reset(in, 0, in->end);
}

/* False if the catalog has failed. */
static bool add_sound(struct container *container, struct cursor *in, uint32_t item)
{
    static const struct view metadata_views[] = {
        {".amta", LIST_RAW, .range = metadata_range},
        {".amta.json", LIST_JSON, .json = write_metadata},
        {0},
    };
    struct bars_sound *sound = (struct bars_sound *)container->state + item;
    char name[NAME_SIZE + EXTENSION_ROOM];
    snprintf(name, sizeof name, "0x%08" PRIx32, sound->name_hash);
    read_metadata(in, sound, name);
    report_fault(in, container->catalog, name);
    struct entry metadata = {ROOT_ROW, bytes_of_string(name), metadata_views, item};
    if (sound->metadata.size > 0 && catalog_add_views(container->catalog, &metadata) == NO_ROW)
        return false;
    if (sound->data.offset == NO_SOUND || sound->data.offset == 0)
        return true;

    const char *extension = measure_sound(in, container->content, &sound->data);
    report_fault(in, container->catalog, name);
    if (!extension)
        return true;
    memcpy(name + strlen(name), extension, strlen(extension) + 1);
    struct entry member = {.name = bytes_of_string(name), .item = item};
    return catalog_add_range(container->catalog, &member, sound->data, MEMBER_NOT_SNIFFED) !=
           NO_ROW;
}

/* Returns the number of sounds. */
static size_t read_table(struct cursor *in, struct container *container)
{
    signature_read(in, "BARS", MARK_OFFSET);
    cursor_skip(in, sizeof(uint16_t));
    size_t count = cursor_count(in, cursor_u32(in), ROW_SIZE, "sounds");
    struct bars_sound *sounds = container->state = memory_zeroed(count, sizeof *sounds);
    if (!sounds) {
        error_no_memory(in->error);
        return 0;
    }
    container->state_size = count * sizeof *sounds;
    for (size_t i = 0; i < count; i++)
        sounds[i].name_hash = cursor_u32(in);
    for (size_t i = 0; i < count; i++) {
        sounds[i].metadata.offset = cursor_u32(in);
        sounds[i].data.offset = cursor_u32(in);
    }
    return cursor_ok(in) ? count : 0;
}

static bool index_bank(struct container *container, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, container->content, ORDER_LITTLE, error);
    size_t count = read_table(in, container);
    for (uint32_t i = 0; i < count && add_sound(container, in, i);)
        i++;
    return error->code == 0;
}

const struct reader nintendo_bars_reader = {
    .name = "BARS sound bank",
    .extensions = EXTENSIONS(".bars", ".sbars"),
    .probe = probe,
    .index = index_bank,
    .free_state = free,
    .is_archive = true,
};
