/* Names for CRC-32 hashes, from the user's text files, which have one name on each line. */
#ifndef FORMAT_NAME_LISTS_H
#define FORMAT_NAME_LISTS_H

#include "format/context.h"

struct name_list;

enum {
    MAX_LISTED_NAME = 1024,
};

uint32_t name_hash(struct bytes name);

/*
 * Searches the data files of `kind`. Empty if none has it; else valid as long as the mount. With
 * `numbered`, a line with %d, %02d or %u also stands for the name with each number.
 */
struct bytes name_lists_find(struct context *context, const struct data_kind *kind, uint32_t hash,
                             bool numbered);

/* The names of a loaded list, without the numbered ones. */
size_t name_list_count(const struct name_list *list);
struct bytes name_list_at(const struct name_list *list, size_t number);

/* For the `load` of a data kind with another syntax: `read` adds each name of `content`. */
typedef bool name_list_reader(struct name_list *list, struct bytes content, struct error *error);
void *name_list_load(name_list_reader *read, const struct buffer *content, size_t *size,
                     struct error *error);
bool name_list_add(struct name_list *list, uint32_t hash, struct bytes name, struct error *error);
void name_list_free(void *list);

#endif
