#include "glacier/bin1/root.h"

#include "format/document_errors.h"

static bool put_layout(struct bin1_writer *writer, const struct record_type *type)
{
    return bin1_visit(&writer->file, 0, type->size) && bin1_put_fields(writer, type->fields, 0);
}

/*
 * The file does not say which game it is from, so each layout is tried. A wrong one soon expects a
 * pointer where none is listed. If all fail, the one that got furthest gives the error.
 */
static void put_first_that_fits(struct bin1_writer *writer, const struct bin1_layout *layouts)
{
    struct document *document = writer->file.document;
    struct json_mark start = json_mark(document->json);
    struct error best_fault = {0};
    size_t furthest = 0;
    for (; layouts->type; layouts++) {
        writer->evidence.games = layouts->games;
        writer->has_choice = false;
        writer->choice = (struct type_choice){0};
        if (put_layout(writer, layouts->type) || !is_format_error(document->error))
            return;
        if (best_fault.code == 0 || document->out->size > furthest) {
            best_fault = *document->error;
            furthest = document->out->size;
        }
        error_clear(document->error);
        json_rewind(document->json, &start);
        if (document->subject->status)
            *document->subject->status = (struct view_status){0};
    }
    error_copy(document->error, &best_fault);
    error_prefix(document->error, "no known layout fits: ");
}

static void put_defined(struct bin1_writer *writer, const char *name)
{
    const struct record_type *type = type_file_find(bin1_type_file(writer), bytes_of_string(name));
    if (type && type->kind == BIN1_STRUCTURE)
        put_layout(writer, type);
}

static void put_outline(const struct bin1_writer *writer)
{
    struct json *json = writer->records.json;
    json_put_number(json, "size", (int64_t)writer->file.data.size);
    json_put_array(json, "types");
    for (size_t i = 0; i < writer->file.type_count; i++)
        json_text(json, writer->file.type_names[i]);
    json_end_array(json);
}

void bin1_write_root(struct bin1_writer *writer, enum bin1_root_kind kind)
{
    const struct bin1_root *root = &bin1_roots[kind];
    struct document *document = writer->file.document;
    json_begin_object(document->json);
    if (root->has_outline)
        put_outline(writer);
    struct json_mark mark = json_mark(document->json);
    if (root->defined_name)
        put_defined(writer, root->defined_name);
    else if (root->layouts->type)
        put_first_that_fits(writer, root->layouts);
    if (document->error->code == 0 && writer->references.fault)
        document_put_error(document, writer->references.fault);
    if (root->has_outline)
        document_recover(document, &mark);
    if (writer->guess)
        json_put_string(document->json, "$guessed", writer->guess);
    type_choice_put_lack(&writer->choice, document->json);
    json_end_object(document->json);
}

void bin1_write(struct document *document)
{
    SCOPED(bin1_writer_close) struct bin1_writer writer;
    if (bin1_writer_open(&writer, document))
        bin1_write_root(&writer, (enum bin1_root_kind)document->subject->view->variant);
}
