/* Finds the BNTX in a BFRES. */
#ifndef NINTENDO_MEDIA_BNTX_SEARCH_H
#define NINTENDO_MEDIA_BNTX_SEARCH_H

#include "nintendo/media/bntx.h"

/* Whether `head` starts a whole BFRES header that lists no embedded file as large as a BNTX. */
bool bntx_is_ruled_out(struct bytes head);

/*
 * Also takes a BNTX itself. `set` starts zeroed, and stays so if there is none. Release its
 * `content`, also on failure.
 */
bool bntx_search(struct stream *file, struct bntx *set, struct error *error);

#endif
