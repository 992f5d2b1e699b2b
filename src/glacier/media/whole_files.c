/*
 * Resources that are ordinary files already, shown under their true extensions. A WBNK has a byte
 * and a u32 size before its Wwise bank; the others have nothing around them.
 */
#include "base/memory.h"
#include "format/formats.h"
#include "stream/compose.h"
#include "stream/stream_cursor.h"
#include "wwise/bank.h"
#include "wwise/sound.h"

enum signature {
    SIGNATURE_PNG,
    SIGNATURE_JPEG,
    SIGNATURE_DDS,
    SIGNATURE_USM,
};

enum {
    MAX_SIGNATURE = 4,
};

static struct stream *open_if_matching(const struct subject *subject, struct error *error)
{
    static const char *const signatures[] = {
        [SIGNATURE_PNG] = "\x89PNG",
        [SIGNATURE_JPEG] = "\xFF\xD8\xFF",
        [SIGNATURE_DDS] = "DDS ",
        [SIGNATURE_USM] = "CRID",
    };
    uint8_t storage[MAX_SIGNATURE];
    struct bytes head = bytes_of(storage, (size_t)MIN(subject->content->size, sizeof storage));
    bool matches = stream_read(subject->content, 0, storage, head.size, error) &&
                   bytes_start_with(head, signatures[subject->view->variant]);
    return matches ? stream_retain(subject->content) : NULL;
}

static struct stream *open_bank(const struct subject *subject, struct error *error)
{
    SCOPED(stream_cursor_close) struct stream_cursor window;
    struct cursor *in = stream_cursor_open(&window, subject->content, ORDER_LITTLE, error);
    cursor_skip(in, 1);
    uint32_t size = cursor_u32(in);
    uint64_t start = cursor_offset(in);
    if (!bytes_start_with(cursor_bytes(in, MAX_SIGNATURE), "BKHD"))
        cursor_fail(in, "the bank's magic is not BKHD");
    return cursor_ok(in) ? stream_slice(subject->content, start, size, error) : NULL;
}

static bool write_bank(const struct subject *subject, struct json *json, struct error *error)
{
    SCOPED_STREAM struct stream *bank = open_bank(subject, error);
    return bank && bank_write_json(subject, bank, json, error);
}

/* A damaged WBNK is reported by its other views. */
static struct stream *open_bank_sounds(const struct subject *subject, struct error *error)
{
    SCOPED_STREAM struct stream *bank = open_bank(subject, &(struct error){0});
    return bank ? bank_open_sounds(bank, error) : NULL;
}

const struct reader glacier_image_reader = {
    .name = "Glacier image",
    .extensions = EXTENSIONS(".gfxi"),
    .views = VIEWS({".png", LIST_MEDIA, SIGNATURE_PNG, .open = open_if_matching},
                   {".jpg", LIST_MEDIA, SIGNATURE_JPEG, .open = open_if_matching},
                   {".dds", LIST_MEDIA, SIGNATURE_DDS, .open = open_if_matching}),
};

const struct reader glacier_video_reader = {
    .name = "Glacier video",
    .extensions = EXTENSIONS(".gfxv"),
    .views = VIEWS({".usm", LIST_MEDIA, SIGNATURE_USM, .open = open_if_matching}),
};

const struct reader glacier_sound_reader = {
    .name = "Glacier sound",
    .extensions = EXTENSIONS(".wwem", ".wwes"),
    .views = VIEWS({".json", LIST_JSON, .json = wem_write_json},
                   {".wem", LIST_MEDIA, .open = wem_open_document},
                   {".wav", LIST_MEDIA, .open = wem_open_document}),
};

const struct reader glacier_bank_reader = {
    .name = "Glacier sound bank",
    .extensions = EXTENSIONS(".wbnk"),
    .views =
        VIEWS({".json", LIST_JSON, .json = write_bank}, {".bnk", LIST_MEDIA, .open = open_bank},
              {".sounds", LIST_MEDIA, .open = open_bank_sounds, .folder = &bank_sounds_reader}),
};
