#include "glacier/packages/resource_search.h"

#include <limits.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/string_set.h"
#include "glacier/names/resource_id.h"
#include "glacier/packages/partition.h"
#include "text/text.h"

static struct stream *open_below(struct context *context, const char *package, const char *folder,
                                 const char *file, struct error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s/%s", package, folder, file);
    return context_open(context, FIND_FROM_ROOT, path, error);
}

static bool collect_package(void *packages, const char *name)
{
    return !text_ends_with_nocase(name, PACKAGE_EXTENSION) ||
           string_set_add(packages, bytes_of_string(name)) != STRING_SET_NONE;
}

static int compare_latest_first(const void *a, const void *b)
{
    const char *first = (const char *)((const struct bytes *)a)->data;
    const char *second = (const char *)((const struct bytes *)b)->data;
    uint64_t first_patch = partition_patch_number(first);
    uint64_t second_patch = partition_patch_number(second);
    if (first_patch != second_patch)
        return first_patch > second_patch ? -1 : 1;
    return strverscmp(first, second);
}

static struct stream *open_in_other_packages(struct context *context, const char *file,
                                             struct error *error)
{
    struct string_set packages = {0};
    struct stream *stream = NULL;
    if (context_list(context, FIND_FROM_ROOT, collect_package, &packages, error) &&
        packages.count > 0)
        qsort(packages.strings, packages.count, sizeof *packages.strings, compare_latest_first);
    for (size_t i = 0; i < packages.count && !stream && error->code == 0; i++)
        stream = open_below(context, (const char *)packages.strings[i].data, ".by-id", file, error);
    string_set_free(&packages);
    return stream;
}

struct stream *resource_open(struct context *context, uint64_t id, const char *type,
                             struct error *error)
{
    char file[NAME_SIZE];
    snprintf(resource_id_write(file, id), sizeof file - ID_DIGITS, ".%s", type);
    const char *const folders[] = {".by-id", "", type};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        struct stream *stream = open_below(context, "", folders[i], file, error);
        if (stream || error->code != 0)
            return stream;
    }
    return open_in_other_packages(context, file, error);
}
