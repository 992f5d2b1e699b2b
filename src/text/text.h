/* Turning the text of game files into UTF-8 that is safe to show. */
#ifndef TEXT_TEXT_H
#define TEXT_TEXT_H

#include "base/buffer.h"
#include "base/utf8.h"

/* Surrogates and values past U+10FFFF become U+FFFD. */
void text_append_code_point(struct buffer *out, uint32_t code_point);
void text_append_utf16(struct buffer *out, struct bytes units, enum byte_order order);

/* Makes a text file UTF-8 with no byte-order mark, also if an editor saved it as UTF-16. */
void text_convert_saved(struct buffer *content);

/* As it is if it is UTF-8, and otherwise read, whole, as Latin-1. */
void text_append(struct buffer *out, struct bytes text);

/* The same, kept to one line: \\, \n, \r, \t, and \xNN for each byte of other controls. */
void text_append_escaped(struct buffer *out, struct bytes text);

/* For a file that is text already, whose line breaks, tabs and backslashes must stay. */
void text_append_lines(struct buffer *out, struct bytes text);

/*
 * One field of a .tsv, and the tab or newline `end`. It is escaped, and so is a first character
 * that a spreadsheet would take for a quote or a formula.
 */
void text_append_field(struct buffer *out, struct bytes text, char end);

/* Turns each line break or other control character of this UTF-8 into one space. */
void text_flatten(struct buffer *text);

/* As one word for a shell, in quotes if it needs them. */
void text_append_shell_word(struct buffer *out, const char *word);

/* Writes two lower-case digits for each byte, and no terminator. Returns the end. */
char *text_write_hex(char *to, const uint8_t *bytes, size_t size);

/* Reads 2 * `size` digits of either case. False at the first other character. */
bool text_parse_hex(const char *digits, uint8_t *bytes, size_t size);

/* Whether `name` ends in `suffix`, in any ASCII letter case. */
bool text_ends_with_nocase(const char *name, const char *suffix);

#endif
