#include "tool/text/rows.h"

#include <errno.h>

#include "base/memory.h"
#include "text/key_set.h"
#include "tree/api/game_text.h"

struct file_reader {
    struct text_sink sink; /* first, for the callbacks */
    struct text_rows *rows;
    const char *language;
    struct string_set languages;
    struct key_set *keys; /* for each of those, since a file may repeat a key */
    size_t capacity;
};

static struct bytes keep(struct text_rows *rows, struct bytes text)
{
    return bytes_of(allocated(arena_copy_text(&rows->arena, text.data, text.size)), text.size);
}

static struct text_row *row_of(struct text_rows *rows, struct bytes key)
{
    size_t count = rows->keys.count;
    uint32_t number = string_set_add(&rows->keys, key);
    need_memory(number != STRING_SET_NONE && ARRAY_RESERVE(rows->rows, rows->capacity, count + 1));
    if (number == count)
        rows->rows[number] = (struct text_row){
            .texts =
                allocated(arena_new(&rows->arena, rows->columns->count, sizeof(struct bytes)))};
    return &rows->rows[number];
}

static struct key_set *keys_of(struct file_reader *reader, struct bytes language)
{
    size_t count = reader->languages.count;
    uint32_t number = string_set_add(&reader->languages, language);
    need_memory(number != STRING_SET_NONE &&
                ARRAY_RESERVE(reader->keys, reader->capacity, count + 1));
    if (number == count)
        reader->keys[number] = (struct key_set){0};
    return &reader->keys[number];
}

static void add_string(struct text_sink *sink, const struct game_string *string)
{
    struct file_reader *reader = (struct file_reader *)sink;
    struct text_rows *rows = reader->rows;
    struct bytes language = bytes_of_string(string->language ? string->language : reader->language);
    struct key_set *keys = keys_of(reader, language);
    struct text_row *row = row_of(rows, key_set_claim(keys, string->key));
    uint32_t column = string_set_find(rows->columns, language);
    /* Two files of one language have one path if they spell it in different letter case. */
    while (column != STRING_SET_NONE && row->texts[column].data)
        row = row_of(rows, key_set_claim(keys, string->key));
    if (column != STRING_SET_NONE)
        row->texts[column] = keep(rows, string->text);
    if (row->speaker.size == 0 && string->speaker.size > 0)
        row->speaker = keep(rows, string->speaker);
}

static void add_speaker(struct text_sink *sink, struct bytes key, struct bytes speaker,
                        bool is_elsewhere)
{
    if (!is_elsewhere)
        speakers_add(&((struct file_reader *)sink)->rows->speakers, key, speaker);
}

void text_rows_add_file(struct text_rows *rows, struct corefs *tree, const struct text_file *file)
{
    struct file_reader reader = {{add_string, add_speaker}, rows, file->language};
    const struct text_source *source;
    int result = game_text_list(tree, file->node, &reader.sink, &source);
    if (result != -EIO) /* the tree has reported that */
        succeeded(result, file->path);
    for (size_t i = 0; i < reader.languages.count; i++)
        key_set_free(&reader.keys[i]);
    free(reader.keys);
    string_set_free(&reader.languages);
}

void text_rows_free(struct text_rows *rows)
{
    string_set_free(&rows->keys);
    free(rows->rows);
    speakers_free(&rows->speakers);
    arena_free(&rows->arena);
}
