/* What corefs-tool text needs, beyond the public functions. */
#ifndef TREE_API_GAME_TEXT_H
#define TREE_API_GAME_TEXT_H

#include "corefs/corefs.h"
#include "format/game_text.h"

/* Whether the entry being visited is a stored file of a format that may hold text. */
bool entry_may_hold_text(const struct corefs_entry *entry);

/*
 * Gives the sink the text of a stored document or a container, and sets `source` to its reader's.
 * Damage is logged, and gives EIO. Other nodes give EINVAL.
 */
int game_text_list(struct corefs *tree, corefs_node node, struct text_sink *sink,
                   const struct text_source **source);

#endif
