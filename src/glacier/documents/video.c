/*
 * An RTLV is a BIN1 whose root is four arrays, which pair up: languages and the ids of their
 * videos, then languages and their subtitles. Every string is encrypted.
 */
#include <stdio.h>

#include "format/formats.h"
#include "glacier/bin1/bin1.h"
#include "glacier/documents/languages.h"
#include "glacier/documents/prose.h"
#include "glacier/names/hash_list.h"
#include "glacier/resource_json.h"
#include "glacier/settings/cipher.h"
#include "text/key_set.h"

enum {
    SUBTITLES_OFFSET = 2 * BIN1_ARRAY_SIZE,
    MAX_LANGUAGE_SIZE = 32,
};

struct video {
    const struct document *document;
    struct bin1 file;
    struct buffer scratch;
};

static bool read_text(struct video *video, uint64_t at, struct bytes *text)
{
    if (!bin1_string(&video->file, at, text))
        return false;
    if (text->size % CIPHER_BLOCK_SIZE != 0)
        return bin1_fail(&video->file, at, "encrypted text ends within a block");
    *text = cipher_decrypt(CIPHER_TEXT, *text, &video->scratch);
    return true;
}

/* The array of languages is at `offset`, and that of the values follows it. */
static bool read_pairs(struct video *video, unsigned offset, size_t value_size,
                       struct bin1_array *languages, struct bin1_array *values)
{
    return bin1_array(&video->file, offset, BIN1_STRING_SIZE, languages) &&
           bin1_array(&video->file, offset + BIN1_ARRAY_SIZE, value_size, values) &&
           (languages->count == values->count ||
            bin1_fail(&video->file, offset, "languages and values do not pair up"));
}

static bool put_pairs(struct video *video, const char *key, unsigned offset, bool are_subtitles)
{
    const struct document *document = video->document;
    size_t value_size = are_subtitles ? BIN1_STRING_SIZE : BIN1_RESOURCE_ID_SIZE;
    struct bin1_array languages;
    struct bin1_array values;
    if (!read_pairs(video, offset, value_size, &languages, &values))
        return false;
    SCOPED(key_set_free) struct key_set keys = {0};
    json_put_object(document->json, key);
    for (size_t i = 0; i < values.count && json_ok(document->json); i++) {
        uint64_t at = values.start + i * value_size;
        struct bytes text;
        if (!read_text(video, languages.start + i * BIN1_STRING_SIZE, &text))
            break;
        key_set_write(&keys, document->json, text);
        if (!are_subtitles)
            hash_list_write_name(document->json, document->subject->context,
                                 bin1_resource_id(&video->file, at));
        else if (read_text(video, at, &text))
            json_text(document->json, text);
        else
            break;
    }
    json_end_object(document->json);
    return document->error->code == 0;
}

static void write_video(struct document *document)
{
    struct video video = {document, .scratch = buffer_empty(SIZE_MAX)};
    resource_json_begin(document);
    if (bin1_open(&video.file, document) && put_pairs(&video, "videos", 0, false))
        put_pairs(&video, "subtitles", SUBTITLES_OFFSET, true);
    json_end_object(document->json);
    bin1_close(&video.file);
    buffer_free(&video.scratch);
}

static bool list_subtitle(struct video *video, uint64_t language_at, uint64_t text_at,
                          struct text_sink *sink)
{
    char language[MAX_LANGUAGE_SIZE];
    struct bytes text;
    if (!read_text(video, language_at, &text))
        return false;
    if (text.size >= sizeof language)
        return bin1_fail(&video->file, language_at, "a language's name is too long");
    snprintf(language, sizeof language, "%.*s", (int)text.size,
             text.size > 0 ? (const char *)text.data : "");
    if (!read_text(video, text_at, &text))
        return false;
    SCOPED(buffer_free) struct buffer speakers = buffer_empty(SIZE_MAX);
    prose_append_speakers(&speakers, text);
    if (text.size > 0)
        sink->string(sink, &(struct game_string){bytes_of_string("subtitles"), text,
                                                 buffer_bytes(&speakers), language, MAX_SLOTS});
    return true;
}

static void list_subtitles(struct document *document, struct text_sink *sink)
{
    struct video video = {document, .scratch = buffer_empty(SIZE_MAX)};
    struct bin1_array languages;
    struct bin1_array texts;
    bool is_read = bin1_open(&video.file, document) &&
                   read_pairs(&video, SUBTITLES_OFFSET, BIN1_STRING_SIZE, &languages, &texts);
    for (size_t i = 0; is_read && i < texts.count && document_ok(document); i++) {
        is_read = list_subtitle(&video, languages.start + i * BIN1_STRING_SIZE,
                                texts.start + i * BIN1_STRING_SIZE, sink);
        document->work += video.scratch.size;
    }
    bin1_close(&video.file);
    buffer_free(&video.scratch);
}

static void write_lines(struct document *document)
{
    prose_write_lines(document, list_subtitles, true);
}

static bool list_text(const struct subject *subject, struct text_sink *sink, struct error *error)
{
    return document_list_text(subject, list_subtitles, sink, error);
}

const struct reader glacier_rtlv_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".rtlv"),
    .views = VIEWS({".json", LIST_JSON, .write = write_video},
                   {".txt", LIST_TEXT, .write = write_lines}),
    .text = {list_text},
    .is_fully_decoded = true,
};
