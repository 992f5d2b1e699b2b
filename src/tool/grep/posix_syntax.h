/* Rewrites grep's kinds of pattern in PCRE2's syntax. */
#ifndef TOOL_GREP_POSIX_SYNTAX_H
#define TOOL_GREP_POSIX_SYNTAX_H

#include "base/buffer.h"

enum pattern_syntax {
    SYNTAX_BASIC,
    SYNTAX_EXTENDED,
    SYNTAX_FIXED,
    SYNTAX_PERL,
};

/*
 * Appends one line of a pattern, with GNU's extensions. Returns NULL, or what is wrong with it;
 * PCRE2 finds the remaining faults.
 */
const char *posix_syntax_translate(struct bytes pattern, enum pattern_syntax syntax,
                                   bool ignore_case, struct buffer *out);

#endif
