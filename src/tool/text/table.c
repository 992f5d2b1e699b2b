#include "tool/text/table.h"

#include "base/utf8.h"
#include "text/csv.h"

enum {
    MAX_SPREADSHEET_ROWS = 1 << 20,
    MAX_EXCEL_CELL = 32767, /* characters */
};

static void add_cell(struct text_table *table, struct bytes text, bool is_last)
{
    csv_append_cell(&table->out, text);
    buffer_append_string(&table->out, is_last ? "\r\n" : ",");
    size_t characters = 0;
    for (size_t i = 0; text.size > MAX_EXCEL_CELL && i < text.size; i++)
        characters += !utf8_is_continuation(text.data[i]);
    table->long_cell_count += characters > MAX_EXCEL_CELL;
}

static void add_csv_row(struct text_table *table, const char *path, struct bytes key,
                        struct bytes speaker, const struct bytes *texts)
{
    size_t count = table->columns->count;
    add_cell(table, bytes_of_string(path), false);
    add_cell(table, key, false);
    add_cell(table, speaker, count == 0);
    for (size_t i = 0; i < count; i++)
        add_cell(table, texts[i], i + 1 == count);
}

static void add_json_row(struct text_table *table, const char *path, struct bytes key,
                         struct bytes speaker, const struct bytes *texts)
{
    struct json *json = &table->json;
    json_begin_object(json);
    json_put_string(json, "path", path);
    json_put_text(json, "key", key);
    json_put_text(json, "speaker", speaker);
    json_put_object(json, "text");
    for (size_t i = 0; i < table->columns->count; i++) {
        if (texts[i].data) {
            json_key_text(json, table->columns->strings[i]);
            json_text(json, texts[i]);
        }
    }
    json_end_object(json);
    json_end_object(json);
}

void text_table_begin(struct text_table *table)
{
    table->out = table->speaker = buffer_empty(SIZE_MAX);
    table->json = json_writer(&table->out);
    if (table->is_json) {
        json_begin_array(&table->json);
        return;
    }
    buffer_append_string(&table->out, CSV_BYTE_ORDER_MARK);
    add_csv_row(table, "path", bytes_of_string("key"), bytes_of_string("speaker"),
                table->columns->strings);
}

static struct bytes speaker_of(struct text_table *table, const struct text_rows *rows, size_t row)
{
    if (rows->rows[row].speaker.size > 0)
        return rows->rows[row].speaker;
    buffer_rewind(&table->speaker, 0);
    speakers_append(&rows->speakers, rows->keys.strings[row], &table->speaker);
    if (table->speaker.size == 0)
        speakers_append(table->speakers, rows->keys.strings[row], &table->speaker);
    need_memory(!table->speaker.failed);
    return buffer_bytes(&table->speaker);
}

void text_table_add(struct text_table *table, const char *path, const struct text_rows *rows)
{
    for (size_t i = 0; i < rows->keys.count; i++) {
        (table->is_json ? add_json_row : add_csv_row)(
            table, path, rows->keys.strings[i], speaker_of(table, rows, i), rows->rows[i].texts);
        print_buffer(&table->out);
    }
    table->row_count += rows->keys.count;
}

void text_table_end(struct text_table *table)
{
    if (table->is_json) {
        json_end_array(&table->json);
        json_finish(&table->json);
    }
    print_buffer(&table->out);
    buffer_free(&table->out);
    buffer_free(&table->speaker);
    if (table->long_cell_count > 0)
        warn_user("cells that pass Excel's limit of %d characters: %zu; use LibreOffice or --json",
                  MAX_EXCEL_CELL, table->long_cell_count);
    if (!table->is_json && table->row_count >= MAX_SPREADSHEET_ROWS)
        warn_user("the table has more than a spreadsheet's %d rows; give a PATH for a part of it",
                  MAX_SPREADSHEET_ROWS);
}
