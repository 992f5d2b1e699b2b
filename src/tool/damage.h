/* For commands that go on past a damaged file. Each fault is one error line, however it is met. */
#ifndef TOOL_DAMAGE_H
#define TOOL_DAMAGE_H

#include "tool/typed_path.h"
#include "tool/walk.h"

/* source_open for a tree that reports here. It also warns if the game lacks a data file. */
bool damage_open_source(struct open_source *source, const struct invocation *invocation,
                        const char *operand, struct tree_needs needs);

/* Renders the step's JSON or text view into `out`, and reports its faults. Else gives EINVAL. */
int damage_render(const struct step *step, struct buffer *out);

/* Reports what a container's ERROR.txt says, if that is the step's entry. */
void damage_check_container(const struct step *step);

#endif
