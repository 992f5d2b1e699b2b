/*
 * Finding the payloads of an RTTIBin file, which follow one another. An object declared with size 0
 * still has a payload. Until its length is known, later objects cannot be located.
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
