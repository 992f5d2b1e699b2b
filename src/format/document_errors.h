/*
 * Errors that cost a document's JSON only a part. The object that lacks it gets an "error" key,
 * and the first such error is the view's fault, which verify and grep report.
 */
#ifndef FORMAT_DOCUMENT_ERRORS_H
#define FORMAT_DOCUMENT_ERRORS_H

#include "format/document.h"

/*
 * If a format error has occurred, puts "error" in place of what was written since `mark`, and
 * forgets it. The mark was taken within an object, where a key was due.
 */
void document_recover(struct document *document, const struct json_mark *mark);

/* The same, where a value was due: it becomes an object with only that key. */
void document_recover_value(struct document *document, const struct json_mark *mark);

/*
 * Runs each writer that is not NULL. The keys of the first that fails become "error", and then the
 * result is false.
 */
bool document_put_parts(struct document *document, document_writer *const *writers, size_t count);

/* Adds "error" to the open object, for damage that the writer went on past. */
void document_put_error(const struct document *document, const struct error *fault);

/* Fails for a sound file of a version or kind that is not decoded. That is shown, but no fault. */
void document_unsupported(struct document *document, const char *format, ...) PRINTF_LIKE(2);

#endif
