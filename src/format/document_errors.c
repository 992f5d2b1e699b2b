#include "format/document_errors.h"

#include <stdarg.h>
#include <stdio.h>

void document_put_error(const struct document *document, const struct error *fault)
{
    char text[ERROR_TEXT_SIZE];
    json_put_string(document->json, "error", error_describe(fault, text));
    if (document->sink && !document->is_unsupported)
        document->sink->is_incomplete = true;
    struct view_status *status = document->subject->status;
    if (!status)
        return;
    status->is_undecoded = true;
    if (!document->is_unsupported && status->fault.code == 0)
        status->fault = *fault;
}

/* What is taken back counts as work, or shared parts that fail could be tried without end. */
static bool take_back(struct document *document, const struct json_mark *mark)
{
    if (!is_format_error(document->error) || document->out->failed)
        return false;
    document->work += document->out->size - mark->size;
    json_rewind(document->json, mark);
    return true;
}

static void put_and_clear_error(struct document *document)
{
    document_put_error(document, document->error);
    error_clear(document->error);
    document->is_unsupported = false;
}

void document_recover(struct document *document, const struct json_mark *mark)
{
    if (take_back(document, mark))
        put_and_clear_error(document);
}

void document_recover_value(struct document *document, const struct json_mark *mark)
{
    if (!take_back(document, mark))
        return;
    json_begin_object(document->json);
    put_and_clear_error(document);
    json_end_object(document->json);
}

bool document_put_parts(struct document *document, document_writer *const *writers, size_t count)
{
    struct json_mark mark = json_mark(document->json);
    for (size_t i = 0; i < count && document_ok(document); i++) {
        mark = json_mark(document->json);
        if (writers[i])
            writers[i](document);
    }
    bool is_whole = document_ok(document);
    document_recover(document, &mark);
    return is_whole;
}

void document_unsupported(struct document *document, const char *format, ...)
{
    if (document->error->code != 0)
        return;
    char cause[ERROR_PART_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    format_error(document->error, NO_OFFSET, "%s", cause);
    document->is_unsupported = true;
}
