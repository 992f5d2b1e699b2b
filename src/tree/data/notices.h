/* Prints the results of a survey as warnings. */
#ifndef TREE_DATA_NOTICES_H
#define TREE_DATA_NOTICES_H

#include "tree/data/survey.h"

typedef void notice_printer(const char *format, ...) PRINTF_LIKE(1);

/* A line for each of the first few data files that nothing can use. */
void notice_unusable(const struct survey *survey, notice_printer *print);

/* One line, if the game at `source` lacks anything. Returns whether it does. */
bool notice_lacking(const struct survey *survey, const char *source, notice_printer *print);

/* Appends what the user can do to get this file. */
void notice_append_remedy(const struct survey *survey, const struct lack *lack, const char *source,
                          struct buffer *out);

#endif
