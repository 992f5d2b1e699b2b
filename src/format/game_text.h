/* How a reader gives the text that players see, for one table of all languages. */
#ifndef FORMAT_GAME_TEXT_H
#define FORMAT_GAME_TEXT_H

#include "base/bytes.h"
#include "base/error.h"

struct subject;

/* One string in one language. Borrowed for the call. */
struct game_string {
    struct bytes key;
    struct bytes text;    /* with its markup */
    struct bytes speaker; /* may be empty */
    const char *language; /* NULL if the file does not record it */
    unsigned rank;        /* of that language, in the game's order */
};

struct text_sink {
    void (*string)(struct text_sink *sink, const struct game_string *string);
    /* After the strings: who says the one with this key, which may be in another file. */
    void (*speaker)(struct text_sink *sink, struct bytes key, struct bytes speaker,
                    bool is_elsewhere);
};

struct text_source {
    /* For a document or a container. What it gave before a format error still counts. */
    bool (*list)(const struct subject *subject, struct text_sink *sink, struct error *error);
    /* For a game that keeps a file for each language: their names in its paths. NULL ends them. */
    const char *const *path_languages;
};

#endif
