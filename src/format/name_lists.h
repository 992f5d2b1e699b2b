/* Names for the CRC32 hashes in AAMP files, from the user's lists. A name found has that hash. */
#ifndef FORMAT_NAME_LISTS_H
#define FORMAT_NAME_LISTS_H

#include "format/context.h"

enum {
    MAX_NAME_LISTS = 64,
    MAX_LISTED_NAME = 255,
};

struct name_lists {
    const struct name_list *lists[MAX_NAME_LISTS];
    size_t count;
};

void name_lists_gather(struct name_lists *lists, struct context *context);

/* Empty if no list has one. */
struct bytes name_lists_find(const struct name_lists *lists, uint32_t hash);

uint32_t name_hash(struct bytes name);

extern const struct data_kind aamp_name_lists;

#endif
