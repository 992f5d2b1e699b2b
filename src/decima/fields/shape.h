/*
 * Skipping bytes whose layout is known but whose meaning is not. A shape is a string of these:
 *
 *     12   that many bytes                    [x]  a count, then x that many times
 *     A4   align to 4                         {x}  the same with a u32 count
 *     S    a String                           (x)  x, decoder.tail_count times
 *     R    a reference                        L    a Lua 5.1 chunk
 *     B    a u32 length, then bytes           P    whatever precedes a Lua chunk
 */
#ifndef DECIMA_FIELDS_SHAPE_H
#define DECIMA_FIELDS_SHAPE_H

#include "decima/fields/decoder.h"

/* The decoder must not be writing. */
bool shape_skip(struct decoder *decoder, const char *shape);

/* The shape of a class that is stored with size 0 and is in no database, or NULL. */
const char *shape_of_unsized(const struct core *core, const struct group *group);

#endif
