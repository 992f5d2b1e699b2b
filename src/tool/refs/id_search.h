/* The part of `refs` for objects and resources, which refer to each other by id. */
#ifndef TOOL_REFS_ID_SEARCH_H
#define TOOL_REFS_ID_SEARCH_H

#include "tool/refs/relations.h"
#include "tool/walk.h"

struct id_search;

/* Borrows both. */
struct id_search *id_search_new(const char *id, struct relations *relations);

/* For each step of a first walk, from any thread: finds what has the id, and what that uses. */
void id_search_locate(struct id_search *search, const struct step *step);
/* Between the walks. */
void id_search_prepare(struct id_search *search);
/* For each visit of corefs_references in a second walk, from any thread. */
void id_search_relate(struct id_search *search, const struct step *step,
                      const struct corefs_reference *names);
/* After that walk: whether a resource that is used was not found, and so may be in base=. */
bool id_search_lacks_resources(const struct id_search *search);
/* For each step of a walk of base=, from any thread. */
void id_search_locate_in_base(struct id_search *search, const struct step *step);
/* Adds what is missing to the relations, and frees the search. */
void id_search_finish(struct id_search *search);

#endif
