/* The progress bar, on standard error. Unless it was begun, these draw nothing. */
#ifndef TOOL_PROGRESS_H
#define TOOL_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

/* Returns whether standard error is a terminal that can show it. */
bool progress_begin(void);
/* Counts one file that is still to do. From any thread. */
void progress_expect_file(void);
/* Ends the counting, and starts the clock. */
void progress_start_work(void);
/* From any thread. */
void progress_add(uint64_t files, uint64_t bytes);
/* Leaves the last state on a line of its own. */
void progress_end(void);

/* In place of counting files: shows one transfer. `total` is 0 if it is not known. */
void progress_show_transfer(const char *name, uint64_t done, uint64_t total);
/* Ends the transfer, and erases the bar. */
void progress_erase(void);

/* What to write before a message, to take the bar off its line. */
const char *progress_eraser(void);

#endif
