/*
 * Finding the payloads of an RTTIBin file. They follow one another, but an object that is declared
 * with size 0 has bytes all the same, and hides every later object until its end is found.
 */
#ifndef DECIMA_VERSIONS_LOCATE_H
#define DECIMA_VERSIONS_LOCATE_H

#include "decima/core/core.h"

/*
 * Sets each object's offset, or leaves it unlocated, using the groups' current types; and sets
 * `unsplit`. True if all were located and their lengths add up with no guess.
 */
bool locate_objects(struct core *core, uint64_t payloads_offset);

/* False, with the reason, if any object is unlocated or any byte unaccounted for. */
bool locate_report(const struct core *core, struct error *error);

#endif
