/*
 * Another file of the game, loaded for the names that it holds. Its damage is not reported, since
 * its own view does that.
 */
#ifndef FORMAT_RELATED_DOCUMENT_H
#define FORMAT_RELATED_DOCUMENT_H

#include "format/document.h"

/* It points into itself, so it must not move. */
struct related_document {
    struct document document; /* has no `json` */
    struct subject subject;
    struct loan loan;
    struct buffer no_output;
    struct error error;
};

/* For a caller that finds the file itself: it then sets the content, and calls document_load. */
void related_document_begin(struct related_document *related, const struct subject *user);

/* `path` is sought as by FIND_FROM_ROOT. False if it is not to be had. Close it in any case. */
bool related_document_open(struct related_document *related, const struct subject *user,
                           const char *path);
void related_document_close(struct related_document *related);

#endif
