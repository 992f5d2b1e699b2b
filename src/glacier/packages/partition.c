#include "glacier/packages/partition.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "text/path.h"
#include "text/text.h"

#define PATCH_WORD "patch"

/* The length of what comes before "patchN.rpkg", or else before ".rpkg". */
static size_t partition_length(const char *name)
{
    size_t end = strlen(name) - strlen(PACKAGE_EXTENSION);
    size_t digits = end;
    while (digits > 0 && isdigit((unsigned char)name[digits - 1]))
        digits--;
    size_t word = strlen(PATCH_WORD);
    bool is_patch =
        digits < end && digits > word && strncasecmp(name + digits - word, PATCH_WORD, word) == 0;
    return is_patch ? digits - word : end;
}

bool partition_name(const char *package_name, char name[NAME_SIZE])
{
    if (!text_ends_with_nocase(package_name, PACKAGE_EXTENSION))
        return false;
    /* To the game, which runs on Windows, Chunk0Patch1.rpkg patches chunk0.rpkg. */
    bool is_game_package = strncasecmp(package_name, "chunk", strlen("chunk")) == 0 ||
                           strncasecmp(package_name, "dlc", strlen("dlc")) == 0;
    size_t length = partition_length(package_name);
    memcpy(name, package_name, length);
    name[length] = '\0';
    if (is_game_package)
        ascii_copy_lower(name, bytes_of(name, length));
    return !path_is_dots(name);
}

uint64_t partition_patch_number(const char *package_name)
{
    const char *ending = package_name + partition_length(package_name);
    return *ending == '.' ? 0 : strtoull(ending + strlen(PATCH_WORD), NULL, 10);
}

int partition_compare(const void *a, const void *b)
{
    const char *first = *(const char *const *)a;
    const char *second = *(const char *const *)b;
    uint64_t first_patch = partition_patch_number(first);
    uint64_t second_patch = partition_patch_number(second);
    if (first_patch != second_patch)
        return first_patch < second_patch ? -1 : 1;
    return strcmp(first, second);
}
