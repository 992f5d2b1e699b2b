/*
 * Passing over bytes whose layout is known but whose meaning is not. A shape is a line of these:
 *
 *     12     that many bytes          S    a String                 R   a reference
 *     [x]    a count, then x so often      B    a u32 length, then bytes     A4  align to 4
 *     {x}    the same with a u32 count     (x)  x as often as the tail's field says
 *     L      a Lua 5.1 chunk               P    whatever precedes a Lua chunk
 */
#ifndef DECIMA_FIELDS_SHAPE_H
#define DECIMA_FIELDS_SHAPE_H

#include "decima/fields/decoder.h"

/* The decoder must not be writing. */
bool shape_pass(struct decoder *decoder, const char *shape);

/* The shape of a class that is stored with size 0 and is in no database, or NULL. */
const char *shape_of_unsized(const struct core *core, const struct group *group);

#endif
