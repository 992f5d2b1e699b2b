/* What `verify` counts for each format, and its report. */
#ifndef TOOL_VERIFY_SUMMARY_H
#define TOOL_VERIFY_SUMMARY_H

#include "tool/verify/faults.h"

enum tally_column {
    TALLY_FILES,
    TALLY_OBJECTS,
    TALLY_DECODED,
    TALLY_UNSPLIT, /* in bytes */
    TALLY_COLUMNS,
};

struct tally {
    const char *format;
    uint64_t counts[TALLY_COLUMNS];
};

/* Starts zeroed, except for the lock. Release `tallies` with free(). */
struct summary {
    pthread_mutex_t lock;
    struct tally *tallies; /* sorted by format */
    size_t count, capacity;
};

/* From any thread. A NULL `format` stands for all files that have none. */
void summary_add(struct summary *summary, const char *format, enum tally_column column,
                 uint64_t amount);

/* Whether any file was of a known format. */
bool summary_has_format(const struct summary *summary);

void summary_print(const struct summary *summary, const struct faults *faults);
void summary_print_json(const struct summary *summary, const struct faults *faults);

#endif
