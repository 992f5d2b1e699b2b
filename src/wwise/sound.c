#include "wwise/sound.h"

#include <limits.h>

#include "base/memory.h"
#include "format/formats.h"
#include "media/wav.h"
#include "stream/compose.h"
#include "stream/stream_cursor.h"
#include "text/text.h"
#include "wwise/adpcm.h"
#include "wwise/opus_samples.h"
#include "wwise/vorbis_samples.h"

enum {
    TAG_SIZE = 4,
    CHUNK_HEADER_SIZE = 8,
    LOOP_COUNT = 28,
    FIRST_LOOP = 44,
    LOOP_END = 52,
};

static struct stream *open_samples(struct cache *cache, struct stream *file, const struct wem *wem,
                                   struct error *error)
{
    if (wem->codec == WEM_VORBIS)
        return vorbis_samples_open(cache, file, wem, error);
    if (wem->codec == WEM_OPUS || wem->codec == WEM_OGG_OPUS)
        return opus_samples_open(cache, file, wem, error);
    SCOPED_STREAM struct stream *data = stream_slice(file, wem->data.offset, wem->data.size, error);
    if (!data)
        return NULL;
    return wem->codec == WEM_PCM ? stream_retain(data) : adpcm_open(cache, data, wem, error);
}

/* The order of more than two channels is not known, so no speakers are named. */
static struct stream *open_wav(struct cache *cache, struct stream *file, struct error *error)
{
    struct wem wem;
    if (!wem_read(file, &wem, error) || wem.why_no_sound)
        return NULL;
    struct pcm_format format = {wem.rate, wem.channels, WEM_SAMPLE_SIZE * CHAR_BIT};
    SCOPED_STREAM struct stream *samples = open_samples(cache, file, &wem, error);
    return samples ? wav_stream(&format, samples, error) : NULL;
}

struct stream *wem_open_view(const struct subject *subject, struct stream *wem, struct error *error)
{
    if (!wem || text_ends_with_nocase(subject->view->suffix, ".wem"))
        return wem;
    struct stream *wav = open_wav(context_cache(subject->context), wem, error);
    stream_release(wem);
    return wav;
}

struct stream *wem_open_range(const struct subject *subject, struct range range,
                              struct error *error)
{
    return wem_open_view(subject, stream_slice(subject->content, range.offset, range.size, error),
                         error);
}

struct stream *wem_open_document(const struct subject *subject, struct error *error)
{
    return wem_open_view(subject, stream_retain(subject->content), error);
}

/* In speech, a label is the name of the recording. */
static void put_labels(struct json *json, struct cursor *in, struct range list)
{
    json_put_array(json, "labels");
    cursor_reset(in, list.offset, MIN(list.offset + list.size, in->end));
    bool has_labels = list.size >= TAG_SIZE && bytes_start_with(cursor_bytes(in, TAG_SIZE), "adtl");
    while (has_labels && cursor_remaining(in) >= CHUNK_HEADER_SIZE && json_ok(json)) {
        bool is_label = bytes_start_with(cursor_bytes(in, TAG_SIZE), "labl");
        struct bytes body = cursor_text(in, cursor_u32(in));
        if (is_label && body.size >= sizeof(uint32_t)) {
            const char *text = (const char *)body.data + sizeof(uint32_t);
            json_text(json, bytes_of(text, strnlen(text, body.size - sizeof(uint32_t))));
        }
        cursor_skip(in, MIN(body.size % 2, cursor_remaining(in)));
    }
    json_end_array(json);
}

static void put_loop(struct json *json, struct cursor *in, struct range loop)
{
    if (loop.size < LOOP_END || cursor_u32_at(in, loop.offset + LOOP_COUNT) == 0)
        return;
    json_put_line_array(json, "loop");
    json_number(json, cursor_u32_at(in, loop.offset + FIRST_LOOP));
    json_number(json, cursor_u32(in));
    json_end_array(json);
}

bool wem_write_json(const struct subject *subject, struct json *json, struct error *error)
{
    struct wem wem;
    if (!wem_read(subject->content, &wem, error))
        return false;
    json_begin_object(json);
    if (wem.channels > 0) {
        SCOPED(stream_cursor_close) struct stream_cursor window;
        struct cursor *in = stream_cursor_open(&window, subject->content, ORDER_LITTLE, error);
        if (wem.codec_name)
            json_put_string(json, "codec", wem.codec_name);
        else
            json_put_number(json, "codec", wem.codec_number);
        json_put_number(json, "channels", wem.channels);
        json_put_number(json, "rate", wem.rate);
        if (wem.frame_count > 0 || !wem.why_no_sound)
            json_put_number(json, "frames", wem.frame_count);
        put_loop(json, in, wem.loop);
        if (cursor_ok(in))
            put_labels(json, in, wem.list);
    }
    if (wem.why_no_sound)
        json_put_string(json, "no_sound", wem.why_no_sound);
    json_end_object(json);
    return error->code == 0;
}

const struct reader wwise_sound_reader = {
    .name = "Wwise sound",
    .extensions = EXTENSIONS(".wem"),
    .views = VIEWS({".json", LIST_JSON, .json = wem_write_json},
                   {".wav", LIST_MEDIA, .open = wem_open_document}),
};
