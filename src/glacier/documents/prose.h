/*
 * Game text as plain text, for grep. Its markup is the subset of HTML that Flash supports. A
 * subtitle also has its times, as //(1.5,3)\\, and may have its speakers, as //[DIANA]\\.
 */
#ifndef GLACIER_DOCUMENTS_PROSE_H
#define GLACIER_DOCUMENTS_PROSE_H

#include "format/document.h"

/* Writes a text view: a line of language, key and plain text for each string that `list` gives. */
void prose_write_lines(struct document *document,
                       void (*list)(struct document *document, struct text_sink *sink),
                       bool are_subtitles);

/* Appends the distinct speakers that a subtitle names, with commas between them. */
void prose_append_speakers(struct buffer *out, struct bytes subtitle);

#endif
