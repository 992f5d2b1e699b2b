#include "stage.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "text/path.h"
#include "tree/data/registry.h"

int stage_open(const char *stage, uint8_t variant, struct corefs **tree)
{
    static const char *const variants[] = {"names=title", "verify", "merge", "nocase", "cache=64k"};
    _Static_assert(STAGE_VARIANTS == 1 << COUNT_OF(variants), "each option has a bit");
    char message[COREFS_MESSAGE_SIZE];
    char data[PATH_MAX];
    char mod[PATH_MAX];
    char source[PATH_MAX];
    snprintf(mod, sizeof mod, "mod=%s/mod", stage);
    snprintf(data, sizeof data, "data=%s/data", stage);
    snprintf(source, sizeof source, "%s/source", stage);
    struct corefs_options *options = corefs_options_new();
    int result = options ? corefs_options_set(options, data, message) : -ENOMEM;
    if (result == 0)
        result = corefs_options_set(options, "views=all:resolved", message);
    for (size_t i = 0; result == 0 && i < COUNT_OF(variants); i++)
        result = variant >> i & 1 ? corefs_options_set(options, variants[i], message) : 0;
    if (result == 0 && access(mod + strlen("mod="), F_OK) == 0)
        result = corefs_options_set(options, mod, message);
    if (result == 0)
        result = corefs_open(source, options, tree, message);
    corefs_options_free(options);
    return result;
}

bool stage_case_parse(struct bytes stored, struct stage_case *parsed)
{
    const uint8_t *end = stored.size > 0 ? memchr(stored.data, '\n', stored.size - 1) : NULL;
    size_t length = end ? (size_t)(end - stored.data) : sizeof parsed->path;
    if (length >= sizeof parsed->path)
        return false;
    *parsed = (struct stage_case){.variant = end[1],
                                  .content = bytes_of(end + 2, stored.size - length - 2)};
    memcpy(parsed->path, stored.data, length);
    return parsed->path[0] != '/' && parsed->path[0] != '.' && strchr(parsed->path, '/') &&
           !strstr(parsed->path, "..");
}

bool stage_case_is_data(const struct stage_case *test)
{
    return bytes_start_with(bytes_of_string(strchrnul(test->path, '/')), "/data/");
}

bool read_whole_file(const char *path, struct buffer *content)
{
    *content = buffer_empty(SIZE_MAX);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = file < 0 ? -1 : 1;
    while (count > 0) {
        uint8_t block[4096];
        count = read(file, block, sizeof block);
        buffer_append(content, block, (size_t)MAX(count, 0));
    }
    if (file >= 0)
        close(file);
    return count == 0;
}

static void write_whole_file(const char *path, struct bytes content)
{
    int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0 || write(file, content.data, content.size) != (ssize_t)content.size ||
        ftruncate(file, (off_t)content.size) != 0)
        walk_abort(path, "it cannot be written");
    close(file);
}

struct corefs *stage_case_open(const char *stages, const struct stage_case *test)
{
    char stage[PATH_MAX];
    struct corefs *tree;
    snprintf(stage, sizeof stage, "%s/%.*s", stages, (int)strcspn(test->path, "/"), test->path);
    if (stage_open(stage, test->variant, &tree) != 0)
        walk_abort(stage, "it cannot be opened");
    return tree;
}

void stage_case_run(const char *stages, const struct stage_case *test, struct walk *walk)
{
    char path[PATH_MAX];
    struct buffer original = buffer_empty(0);
    if (path_join(path, stages, test->path) && read_whole_file(path, &original)) {
        write_whole_file(path, test->content);
        walk->tree = stage_case_open(stages, test);
        data_registry_games(walk->tree); /* it samples files, as mounting does */
        walk_tree(walk);
        corefs_close(walk->tree);
        write_whole_file(path, buffer_bytes(&original));
    }
    buffer_free(&original);
}
