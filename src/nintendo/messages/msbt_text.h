/*
 * A message as UTF-8, in three forms. Each function appends the text at the cursor, such as one
 * from msbt_message, and reports a failure to the cursor's error.
 */
#ifndef NINTENDO_MESSAGES_MSBT_TEXT_H
#define NINTENDO_MESSAGES_MSBT_TEXT_H

#include "nintendo/messages/msbt.h"

/* With tags by number: <0:3 ffff> and </0:3>. */
void msbt_read_text(const struct msbt *msbt, struct cursor *in, struct buffer *out);

/* With tags by name where they are known: <color -1> and </color>. */
void msbt_read_named_text(const struct msbt *msbt, struct cursor *in, struct buffer *out);

/*
 * Only the words, with those that tags stand for: "Press [A] to pay {Price} rupees." Line breaks
 * and other control characters are kept, and a page break between words is a line break.
 */
void msbt_read_prose(const struct msbt *msbt, struct cursor *in, struct buffer *out);

#endif
