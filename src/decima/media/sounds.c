#include "decima/media/sounds.h"

#include "base/memory.h"
#include "decima/fields/tails.h"
#include "decima/fields/values.h"
#include "decima/views/streams.h"
#include "decima/views/views.h"
#include "media/wav.h"
#include "stream/compose.h"
#include "text/text.h"
#include "wwise/bank.h"
#include "wwise/sound.h"

enum {
    SIGNATURE_SIZE = 4,
    LENGTH_SIZE = 4,
    ADTS_MASK = 0xFFF6,
    ADTS_SYNC = 0xFFF0,
};

/* Starts zeroed. The bytes are in a stream file if it has a source, and else in the core. */
struct sound_source {
    struct wave_format format;
    struct data_source source;
    struct range inline_range;
};

/* Reports failure through the decoder's cursor. */
typedef void sound_finder(struct decoder *decoder, const struct subject *subject,
                          struct sound_source *sound);

/* NULL with no error if there are no bytes, or their stream file is missing. */
static struct stream *open_bytes(const struct subject *subject, sound_finder *find,
                                 struct sound_source *sound, struct error *error)
{
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core_of(subject));
    find(&decoder, subject, sound);
    bool is_found = cursor_ok(decoder.in);
    if (is_found && sound->source.is_present)
        return streams_open_source(subject, &sound->source, error);
    struct range range = sound->inline_range;
    return is_found && range.size > 0
               ? stream_slice(subject->content, range.offset, range.size, error)
               : NULL;
}

/* The extension if the data is already a complete file, or NULL. */
static const char *extension_of(const uint8_t signature[SIGNATURE_SIZE], uint32_t encoding)
{
    if (memcmp(signature, "RIFF", SIGNATURE_SIZE) == 0)
        return encoding == WAVE_ATRAC9 ? ".at9" : ".wav";
    if (memcmp(signature, "XVAG", SIGNATURE_SIZE) == 0)
        return ".xvag";
    if (encoding == WAVE_AAC && (load_u16(signature, ORDER_BIG) & ADTS_MASK) == ADTS_SYNC)
        return ".aac";
    return encoding == WAVE_MP3 ? ".mp3" : NULL;
}

static struct stream *add_wav_header(const struct wave_format *format, struct stream *samples,
                                     struct error *error)
{
    struct pcm_format pcm = {format->rate, (uint16_t)format->channels, (uint16_t)format->bits,
                             format->encoding == WAVE_PCM_FLOAT};
    return format->encoding <= WAVE_PCM_FLOAT ? wav_stream(&pcm, samples, error) : NULL;
}

static struct stream *open_encoded(const struct subject *subject, sound_finder *find,
                                   struct error *error)
{
    struct sound_source sound = {.format.encoding = WAVE_UNKNOWN};
    SCOPED_STREAM struct stream *bytes = open_bytes(subject, find, &sound, error);
    struct stream *file = NULL;
    uint8_t signature[SIGNATURE_SIZE] = {0};
    if (bytes &&
        stream_read(bytes, 0, signature, (size_t)MIN(bytes->size, SIGNATURE_SIZE), error)) {
        const char *extension = extension_of(signature, sound.format.encoding);
        if (text_ends_with_nocase(subject->view->suffix, extension ? extension : ".wav"))
            file = extension ? stream_retain(bytes) : add_wav_header(&sound.format, bytes, error);
    }
    return file;
}

/* 0 if there is no such field. */
static uint32_t number_field(struct decoder *decoder, const struct object *object, const char *name)
{
    const struct type *type = decoder_open_field(decoder, object, name);
    bool is_number = type && (type->kind == TYPE_SIGNED || type->kind == TYPE_UNSIGNED);
    return is_number ? (uint32_t)cursor_unsigned(decoder->in, type->size) : 0;
}

static struct range bytes_field(struct decoder *decoder, const struct object *object,
                                const char *name)
{
    const struct type *type = decoder_open_field(decoder, object, name);
    if (!type || type->kind != TYPE_ARRAY || type->item->size != 1)
        return (struct range){0};
    size_t size = cursor_count(decoder->in, values_read_count(decoder), 1, "bytes");
    return (struct range){cursor_offset(decoder->in), size};
}

/* By name, because the games number them differently. */
static enum wave_encoding encoding_field(struct decoder *decoder, const struct object *object)
{
    static const char *const names[WAVE_UNKNOWN] = {"PCM", "PCM_FLOAT", "XWMA", "ATRAC9",
                                                    "MP3", "ADPCM",     "AAC"};
    const struct type *type = decoder_open_field(decoder, object, "Encoding");
    const char *name = type && type->kind == TYPE_ENUM
                           ? database_enum_name(type, cursor_unsigned(decoder->in, type->size))
                           : NULL;
    enum wave_encoding encoding = WAVE_PCM;
    while (encoding < WAVE_UNKNOWN && !(name && strcmp(name, names[encoding]) == 0))
        encoding++;
    return encoding;
}

static void find_streamed(struct decoder *decoder, const struct subject *subject,
                          struct sound_source *sound)
{
    streams_find_tail_source(decoder, object_of(subject), &sound->source);
}

struct stream *sound_open_xvag(const struct subject *subject, struct error *error)
{
    return open_encoded(subject, find_streamed, error);
}

static void find_wave(struct decoder *decoder, const struct subject *subject,
                      struct sound_source *sound)
{
    const struct object *object = object_of(subject);
    sound->format.encoding = encoding_field(decoder, object);
    sound->format.channels = number_field(decoder, object, "ChannelCount");
    sound->format.rate = number_field(decoder, object, "SampleRate");
    sound->format.bits = number_field(decoder, object, "BitsPerSample");
    /* With an offset, the data has a header of its own, which must not be played as samples. */
    if (sound->format.encoding == WAVE_PCM && number_field(decoder, object, "OffsetToData") != 0)
        sound->format.encoding = WAVE_UNKNOWN;
    sound->inline_range = bytes_field(decoder, object, "WaveData");
    struct range tail = streams_find_tail_source(decoder, object, &sound->source);
    /* Shadow Fall has no such field: unless it is streamed, the tail is a length and the bytes. */
    if (decoder->game == GAME_SHADOW_FALL && decoder->tail_count == 0 && tail.size > LENGTH_SIZE)
        sound->inline_range = (struct range){tail.offset + LENGTH_SIZE, tail.size - LENGTH_SIZE};
}

struct stream *sound_open_wave(const struct subject *subject, struct error *error)
{
    return open_encoded(subject, find_wave, error);
}

static void find_wem(struct decoder *decoder, const struct subject *subject,
                     struct sound_source *sound)
{
    sound->inline_range = bytes_field(decoder, object_of(subject), "WemData");
    streams_find_tail_source(decoder, object_of(subject), &sound->source);
}

struct stream *sound_open_wem(const struct subject *subject, struct error *error)
{
    return wem_open_view(subject, open_bytes(subject, find_wem, &(struct sound_source){0}, error),
                         error);
}

static void find_bank(struct decoder *decoder, const struct subject *subject,
                      struct sound_source *sound)
{
    uint32_t size = number_field(decoder, object_of(subject), "BankSize");
    sound->inline_range = bytes_field(decoder, object_of(subject), "BankData");
    sound->inline_range.size = size <= sound->inline_range.size ? size : 0;
}

struct stream *sound_open_bank(const struct subject *subject, struct error *error)
{
    return open_bytes(subject, find_bank, &(struct sound_source){0}, error);
}

bool sound_write_bank(const struct subject *subject, struct json *json, struct error *error)
{
    SCOPED_STREAM struct stream *bank = sound_open_bank(subject, error);
    if (bank)
        return bank_write_json(subject, bank, json, error);
    json_null(json);
    return error->code == 0;
}

struct stream *sound_open_bank_sounds(const struct subject *subject, struct error *error)
{
    SCOPED_STREAM struct stream *bank = sound_open_bank(subject, error);
    return bank ? bank_open_sounds(bank, error) : NULL;
}

static bool read_speech(struct decoder *decoder, const struct object *object, struct bytes language)
{
    if (!decoder_seek_tail(decoder, object))
        return false;
    decoder->speech = (struct speech){language};
    tail_decode(tail_of_group(decoder->core, group_of(decoder->core, object)), decoder);
    return true;
}

static void find_speech(struct decoder *decoder, const struct subject *subject,
                        struct sound_source *sound)
{
    const char *language = subject->view->suffix + 1;
    if (!read_speech(decoder, object_of(subject), bytes_of(language, strcspn(language, "."))))
        return;
    decoder_expect_end(decoder);
    sound->format = decoder->speech.format;
    sound->source = decoder->speech.source;
}

struct stream *sound_open_horizon_speech(const struct subject *subject, struct error *error)
{
    return open_encoded(subject, find_speech, error);
}

struct stream *sound_open_stranding_speech(const struct subject *subject, struct error *error)
{
    return wem_open_view(subject,
                         open_bytes(subject, find_speech, &(struct sound_source){0}, error), error);
}

uint32_t sound_speech_encoding(const struct core *core, const struct object *object)
{
    SCOPED(decoder_close) struct decoder decoder;
    decoder_open(&decoder, core);
    bool is_read = read_speech(&decoder, object, bytes_of("", 0));
    return is_read ? decoder.speech.format.encoding : WAVE_PCM;
}
