/*
 * JSON, REPO and BLOB are JSON text. ASET and ASEB are a run of u32 reference indices. An ORES is a
 * BIN1 whose root is a string of JSON text, an array of (string, resource id) or another array.
 */
#include "format/formats.h"
#include "glacier/bin1/root.h"
#include "glacier/names/hash_list.h"
#include "glacier/resource_json.h"
#include "glacier/settings/definition.h"
#include "text/json_reindent.h"
#include "text/key_set.h"

enum {
    SHARED_ENVIRONMENTS_SIZE = 5 * 4 * BIN1_STRING_SIZE,
};

/* The games' JSON is often one long line. `text` is a part of the document's file. */
static void reindent(const struct document *document, struct bytes text)
{
    json_reindent(document->json, text, (uint64_t)(text.data - document->file.data),
                  document->error);
}

static void write_json_text(struct document *document)
{
    reindent(document, document->file);
}

static void write_references(struct document *document)
{
    struct cursor in = document_at(document, 0);
    json_begin_array(document->json);
    while (cursor_remaining(&in) > 0 && json_ok(document->json))
        resource_json_reference(document, cursor_u32(&in));
    json_end_array(document->json);
}

static void write_online_table(const struct document *document, struct bin1 *file)
{
    struct bin1_array items;
    if (!bin1_array(file, 0, BIN1_STRING_SIZE + BIN1_RESOURCE_ID_SIZE, &items))
        return;
    SCOPED(key_set_free) struct key_set names = {0};
    struct bytes name;
    json_begin_object(document->json);
    for (uint64_t at = items.start;
         at < items.end && json_ok(document->json) && bin1_string(file, at, &name);
         at += items.item_size) {
        key_set_write(&names, document->json, name);
        hash_list_write_name(document->json, document->subject->context,
                             bin1_resource_id(file, at + BIN1_STRING_SIZE));
    }
    json_end_object(document->json);
}

/* Five environments of the older games pass for four of the third, and the reverse. */
static bool fits_all_games(struct document *document, struct bin1_writer *writer)
{
    struct json_mark start = json_mark(document->json);
    struct bin1_array items;
    bool fits = bin1_array(&writer->file, 0, SHARED_ENVIRONMENTS_SIZE, &items) && items.count > 0;
    if (fits)
        bin1_write_root(writer, BIN1_OLDER_ORES);
    fits &= document->error->code == 0;
    if (is_format_error(document->error))
        error_clear(document->error);
    json_rewind(document->json, &start);
    return fits;
}

static void write_online_array(struct document *document, struct bin1_writer *writer)
{
    struct json_mark start = json_mark(document->json);
    write_online_table(document, &writer->file);
    if (!is_format_error(document->error))
        return;
    error_clear(document->error);
    json_rewind(document->json, &start);
    game_set games = definition_games(document->subject->context);
    if (games == FROM_HITMAN && fits_all_games(document, writer))
        writer->guess = "it is read as HITMAN 3's, but fits the older games too; put the "
                        "game's " DEFINITION_NAME " beside it, or give -o base=";
    bin1_write_root(writer, games & FROM_HITMAN_3 ? BIN1_ORES : BIN1_OLDER_ORES);
}

static void write_online(struct document *document)
{
    SCOPED(bin1_writer_close) struct bin1_writer writer;
    struct bytes text;
    if (!bin1_writer_open(&writer, document))
        return;
    if (bin1_is_pointer(&writer.file, 0))
        write_online_array(document, &writer);
    else if (bin1_string(&writer.file, 0, &text))
        reindent(document, text);
}

const struct reader glacier_json_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".json", ".repo", ".blob"),
    .accepts_name = resource_name_is_valid,
    .views = VIEWS({".json", LIST_JSON, .write = write_json_text}),
    .is_fully_decoded = true,
};

const struct reader glacier_ores_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".ores"),
    .accepts_name = resource_name_is_valid,
    .views = VIEWS({".json", LIST_JSON, .write = write_online}),
};

const struct reader glacier_aset_reader = {
    .name = RESOURCE_FORMAT,
    .games = FROM_HITMAN,
    .extensions = EXTENSIONS(".aset", ".aseb"),
    .accepts_name = resource_name_is_valid,
    .parser = &references_parser,
    .views = VIEWS({".json", LIST_JSON, .write = write_references}),
    .is_fully_decoded = true,
};
