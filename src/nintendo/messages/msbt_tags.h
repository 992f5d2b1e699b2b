/*
 * What the control tags of an MSBT mean. Group 0 is the same in every game. The others are those of
 * Tears of the Kingdom, whose files are told from Breath of the Wild's by having no ATR1 section.
 */
#ifndef NINTENDO_MESSAGES_MSBT_TAGS_H
#define NINTENDO_MESSAGES_MSBT_TAGS_H

#include "nintendo/messages/msbt.h"

enum {
    MSBT_MAX_ARGUMENTS = 12,
};

/* What a tag adds to the sentence. */
enum msbt_tag_role {
    TAG_SILENT,
    TAG_PAGE,
    TAG_VARIABLE, /* its arguments, if it has any, start with a flag's name and an index */
    TAG_ICON,
    TAG_PLURAL, /* forms of a word: for one, for several, and a third */
    TAG_FORMS,  /* forms of a word or an ending, of which the game picks one */
};

struct msbt_argument {
    enum {
        ARGUMENT_INTEGER,
        ARGUMENT_FLOAT, /* `number` has its bits */
        ARGUMENT_TEXT,
    } type;
    int64_t number;
    const char *name;  /* of the integer, or NULL */
    struct bytes text; /* for msbt_append_units */
};

struct msbt_named_tag {
    const char *name;
    enum msbt_tag_role role;
    size_t count; /* 0 for a closing tag */
    struct msbt_argument arguments[MSBT_MAX_ARGUMENTS];
};

/* False if the tag is unknown, or its parameters do not fit exactly. */
bool msbt_name_tag(const struct msbt *msbt, const struct msbt_tag *tag,
                   struct msbt_named_tag *named);

#endif
