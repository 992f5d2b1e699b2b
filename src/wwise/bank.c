#include "wwise/bank.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "format/document_errors.h"
#include "format/formats.h"
#include "stream/stream_cursor.h"
#include "wwise/objects.h"
#include "wwise/sound.h"

enum {
    TAG_SIZE = 4,
    SECTION_HEADER_SIZE = 8,
    INDEX_ENTRY_SIZE = 12,
    RIFF_HEADER_SIZE = 8,
    SOUND_NAME_SIZE = sizeof "4294967295",
};

struct bank {
    bool is_foreign; /* it is no Wwise bank, or a big-endian one */
    uint32_t version, id;
    struct range index, data, objects;
    struct error fault; /* in the sections; what came before it is known */
};

static struct range *section_of(struct bank *bank, struct bytes tag)
{
    if (bytes_start_with(tag, "DIDX"))
        return &bank->index;
    if (bytes_start_with(tag, "DATA"))
        return &bank->data;
    return bytes_start_with(tag, "HIRC") ? &bank->objects : NULL;
}

/* A section that is cut short keeps what there is of it. */
static void read_bank(struct stream *stream, struct bank *bank)
{
    *bank = (struct bank){0};
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, stream, ORDER_LITTLE, &bank->fault);
    bool has_magic = bytes_start_with(cursor_bytes(in, MIN(TAG_SIZE, stream->size)), "BKHD");
    if (has_magic) {
        cursor_skip(in, sizeof(uint32_t));
        bank->version = cursor_u32(in);
        bank->id = cursor_u32(in);
    }
    bank->is_foreign = cursor_ok(in) && (!has_magic || bank->version > UINT16_MAX);
    for (cursor_seek(in, 0); !bank->is_foreign && cursor_remaining(in) > 0;) {
        struct range *section = section_of(bank, cursor_bytes(in, TAG_SIZE));
        uint32_t size = cursor_u32(in);
        if (section && cursor_ok(in))
            *section = (struct range){cursor_offset(in), MIN(size, cursor_remaining(in))};
        cursor_skip(in, size);
    }
}

static void put_media(const struct document *document, struct cursor *in, const struct bank *bank)
{
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, "media");
    cursor_seek(in, bank->index.offset);
    for (uint64_t i = 0; i < bank->index.size / INDEX_ENTRY_SIZE && document_ok(document); i++) {
        key_set_write_number(&keys, document->json, cursor_u32(in));
        cursor_skip(in, sizeof(uint32_t));
        json_number(document->json, cursor_u32(in));
    }
    json_end_object(document->json);
}

/* A bank may be far larger than its tables, so the document has none of its bytes. */
bool bank_write_json(const struct subject *subject, struct stream *bank, struct json *json,
                     struct error *error)
{
    struct document document = {
        .subject = subject, .error = error, .json = json, .out = json->out, .allowance = SIZE_MAX};
    struct bank header;
    read_bank(bank, &header);
    if (header.version == 0 && header.fault.code != 0)
        return error_copy(error, &header.fault);
    json_begin_object(json);
    if (header.is_foreign) {
        document_unsupported(&document, "this is not a little-endian Wwise bank");
    } else {
        SCOPED(stream_cursor_close) struct stream_cursor window;
        struct cursor *in = stream_cursor_open(&window, bank, ORDER_LITTLE, error);
        json_put_number(json, "version", header.version);
        json_put_number(json, "id", header.id);
        put_media(&document, in, &header);
        if (document_ok(&document))
            objects_put(&document, in, header.objects, header.version);
    }
    struct json_mark mark = json_mark(json);
    if (header.fault.code != 0) {
        document.is_unsupported = false;
        error_clear(error);
        error_copy(error, &header.fault);
    }
    document_recover(&document, &mark);
    json_end_object(json);
    return error->code == 0;
}

struct stream *bank_open_sounds(struct stream *bank, struct error *error)
{
    struct bank header;
    read_bank(bank, &header);
    if (header.fault.code != 0 && !is_format_error(&header.fault))
        error_copy(error, &header.fault);
    return error->code == 0 && header.index.size >= INDEX_ENTRY_SIZE ? stream_retain(bank) : NULL;
}

static struct range range_of_sound(const struct subject *subject)
{
    return ((const struct range *)subject->state)[subject->item];
}

static struct stream *open_wav(const struct subject *subject, struct error *error)
{
    return wem_open_range(subject, range_of_sound(subject), error);
}

static const struct view *views_of_sound(struct stream *bank, struct range sound,
                                         struct error *error)
{
    static const struct view whole[] = {
        {".wem", LIST_MEDIA, .range = range_of_sound}, {".wav", LIST_MEDIA, .open = open_wav}, {0}};
    static const struct view start[] = {{".prefetch.wem", LIST_MEDIA, .range = range_of_sound},
                                        {0}};
    static const struct view other[] = {{".bin", LIST_MEDIA, .range = range_of_sound}, {0}};
    uint8_t head[RIFF_HEADER_SIZE];
    if (sound.size < sizeof head || !stream_read(bank, sound.offset, head, sizeof head, error) ||
        memcmp(head, "RIFF", TAG_SIZE) != 0)
        return other;
    return load_u32(head + TAG_SIZE, ORDER_LITTLE) > sound.size - sizeof head ? start : whole;
}

static void add_sound(struct container *container, const struct bank *bank, struct cursor *in,
                      uint32_t number)
{
    struct range *sound = (struct range *)container->state + number;
    char name[SOUND_NAME_SIZE];
    uint64_t at = cursor_offset(in);
    snprintf(name, sizeof name, "%" PRIu32, cursor_u32(in));
    uint64_t offset = cursor_u32(in);
    *sound = (struct range){bank->data.offset + offset, cursor_u32(in)};
    struct error fault = {0};
    if (!range_fits(offset, sound->size, bank->data.size)) {
        format_error(&fault, at, "sound %s is not within the bank's data", name);
        error_remedy(&fault, "the bank is cut short or damaged");
    }
    const struct view *views =
        fault.code == 0 ? views_of_sound(container->content, *sound, &fault) : NULL;
    if (fault.code != 0)
        catalog_add_fault(container->catalog, &fault);
    else
        catalog_add_views(container->catalog,
                          &(struct entry){ROOT_ROW, bytes_of_string(name), views, number});
}

static bool index_sounds(struct container *container, struct error *error)
{
    struct bank bank;
    read_bank(container->content, &bank);
    size_t count = (size_t)bank.index.size / INDEX_ENTRY_SIZE;
    if (count > MAX_ENTRY_COUNT)
        return format_error(error, bank.index.offset, "it lists more than %zu sounds",
                            MAX_ENTRY_COUNT);
    container->state = memory_zeroed_or_error(count, sizeof(struct range), error);
    container->state_size = count * sizeof(struct range);
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, container->content, ORDER_LITTLE, error);
    cursor_seek(in, bank.index.offset);
    for (uint32_t i = 0; i < count && error->code == 0; i++)
        add_sound(container, &bank, in, i);
    return error->code == 0;
}

const struct reader bank_sounds_reader = {
    .name = "Wwise bank's sounds",
    .index = index_sounds,
    .free_state = free,
};

static bool write_loose_bank(const struct subject *subject, struct json *json, struct error *error)
{
    return bank_write_json(subject, subject->content, json, error);
}

static struct stream *open_loose_sounds(const struct subject *subject, struct error *error)
{
    return bank_open_sounds(subject->content, error);
}

const struct reader wwise_bank_reader = {
    .name = "Wwise bank",
    .extensions = EXTENSIONS(".bnk"),
    .views =
        VIEWS({".json", LIST_JSON, .json = write_loose_bank},
              {".sounds", LIST_MEDIA, .open = open_loose_sounds, .folder = &bank_sounds_reader}),
};
