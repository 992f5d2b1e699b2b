/*
 * The differences between two JSON texts, value by value: views, with or without the types of
 * text/json_types.h, or files of valid JSON in any spelling.
 *
 * Each change has three names:
 *
 *     field  Actors[7].Name       an element has its index in NEW, or in OLD if it was removed
 *     label  Actors[Chest].Name   it has its identity, if no other element has the same
 *     place  Actors[5].Name       it has its index in OLD
 *
 * In a place, an added element is [+IDENTITY] as JSON, or else [#HASH] of its value, which holds
 * for one process. So changes to one OLD are about the same thing if their places are equal, and a
 * place contains those that continue it with a dot or a bracket. That of the root is empty, and
 * contains all.
 */
#ifndef TOOL_DIFF_VALUE_DIFF_H
#define TOOL_DIFF_VALUE_DIFF_H

#include "tool/diff/changes.h"

enum value_diff_flags {
    IGNORES_LOST_KEYS = 1, /* outermost keys that only `old` has are no change */
    NAMES_ENTITIES = 2,    /* a member of "entities" is labelled entities[NAME KEY] */
};

void value_diff(struct changes *changes, const char *path, struct bytes old, struct bytes new,
                unsigned flags);

#endif
