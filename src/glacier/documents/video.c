/*
 * An RTLV is a BIN1 whose root is four arrays, which pair up: languages and the ids of their
 * videos, then languages and their subtitles. Every string is encrypted.
 */
#include "format/formats.h"
#include "glacier/bin1/bin1.h"
#include "glacier/documents/cipher.h"
#include "glacier/documents/resource_json.h"
#include "glacier/names/hash_list.h"
#include "text/key_set.h"

struct video {
    const struct document *document;
    struct bin1 file;
    struct buffer scratch;
};

struct pairing {
    const char *name;
    unsigned offset; /* of the languages; the values follow */
    unsigned value_size;
    bool (*write_value)(struct video *video, uint64_t at);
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

static bool write_video_id(struct video *video, uint64_t at)
{
    hash_list_write_name(video->document->json, video->document->subject->context,
                         bin1_resource_id(&video->file, at));
    return true;
}

static bool write_subtitle(struct video *video, uint64_t at)
{
    struct bytes text;
    if (!read_text(video, at, &text))
        return false;
    json_text(video->document->json, text);
    return true;
}

static bool put_pairs(struct video *video, const struct pairing *pairing)
{
    struct json *json = video->document->json;
    struct bin1_array languages;
    struct bin1_array values;
    if (!bin1_array(&video->file, pairing->offset, BIN1_STRING_SIZE, &languages) ||
        !bin1_array(&video->file, pairing->offset + BIN1_ARRAY_SIZE, pairing->value_size, &values))
        return false;
    if (languages.count != values.count)
        return bin1_fail(&video->file, pairing->offset, "languages and values do not pair up");
    struct key_set keys = {0};
    bool is_written = true;
    json_put_object(json, pairing->name);
    for (size_t i = 0; i < values.count && is_written && json_ok(json); i++) {
        struct bytes language;
        is_written = read_text(video, languages.start + i * languages.item_size, &language);
        if (is_written) {
            key_set_write(&keys, json, language);
            is_written = pairing->write_value(video, values.start + i * values.item_size);
        }
    }
    json_end_object(json);
    key_set_free(&keys);
    return is_written;
}

static void write_video(struct document *document)
{
    static const struct pairing videos = {"videos", 0, BIN1_RESOURCE_ID_SIZE, write_video_id};
    static const struct pairing subtitles = {"subtitles", 2 * BIN1_ARRAY_SIZE, BIN1_STRING_SIZE,
                                             write_subtitle};
    struct video video = {document, .scratch = buffer_empty(SIZE_MAX)};
    resource_json_begin(document);
    if (bin1_open(&video.file, document) && put_pairs(&video, &videos))
        put_pairs(&video, &subtitles);
    json_end_object(document->json);
    bin1_close(&video.file);
    buffer_free(&video.scratch);
}

const struct reader glacier_rtlv_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".rtlv"),
    .views = VIEWS({".json", LIST_JSON, .write = write_video}),
};
