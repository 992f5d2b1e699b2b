#include "tree/options.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "format/view.h"

static const struct corefs_options defaults = {
    .cache_limit = 256 * MIB,
    .listed = (1U << LIST_NEVER) - 1,
    .depth = UINT_MAX,
    .uid = NO_ID,
    .gid = NO_ID,
};

const char *corefs_options_help(void)
{
    return "  -o cache=SIZE      budget for chunks, views and tables; k, m or g (256m)\n"
           "  -o data=PATH       type databases, name lists and dictionaries; repeatable\n"
           "                     ($XDG_DATA_HOME/corefs)\n"
           "  -o base=DIR        the game that SOURCE is a mod of\n"
           "  -o views=A:B       what is listed, of raw, json, text and media (all)\n"
           "  -o depth=N         how many levels of containers open; 0 only unwraps\n"
           "  -o names=id|title  title adds the human name, where one is known (id)\n"
           "  -o merge           show a folder of packages as the game sees it\n"
           "  -o verify          check checksums before serving what they cover\n"
           "  -o nocase          look names up without regard to case\n"
           "  -o oodle=FILE      your own Oodle library, in place of the built-in decoder\n"
           "  -o uid=N           the owner of every file (you)\n"
           "  -o gid=N           the group of every file (yours)\n"
           "  -o fmask=OCTAL     permissions to take from files (0)\n"
           "  -o dmask=OCTAL     permissions to take from folders (0)\n"
           "  -o allow_other     let others in, as far as the source's permissions do\n";
}

/* Each setter returns NULL, or what is wrong with the value. */

static bool parse_number(const char *text, int base, uint64_t *number, const char **end)
{
    char *stop;
    errno = 0;
    *number = strtoull(text, &stop, base);
    *end = stop;
    return isdigit((unsigned char)*text) && errno == 0;
}

static const char *set_cache(struct corefs_options *options, const char *value)
{
    static const char units[] = "kmg";
    const char *const wrong = "give a size such as 64m, in bytes or with k, m or g";
    uint64_t size;
    const char *end;
    if (!parse_number(value, 10, &size, &end))
        return wrong;
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (end[unit != NULL] != '\0' || size > (SIZE_MAX >> shift))
        return wrong;
    options->cache_limit = (size_t)size << shift;
    return NULL;
}

static const char *set_views(struct corefs_options *options, const char *value)
{
    static const char *const words[] = {
        [LIST_RAW] = "raw",
        [LIST_JSON] = "json",
        [LIST_TEXT] = "text",
        [LIST_MEDIA] = "media",
    };
    unsigned listed = 1U << LIST_ALWAYS;
    do {
        struct bytes word = bytes_of(value, strcspn(value, ":"));
        unsigned found = bytes_equal(word, bytes_of_string("all")) ? defaults.listed : 0;
        for (unsigned i = LIST_RAW; i < COUNT_OF(words); i++)
            found |= (unsigned)bytes_equal(word, bytes_of_string(words[i])) << i;
        if (found == 0)
            return "give raw, json, text or media, joined by colons";
        listed |= found;
        value += word.size;
    } while (*value++ == ':');
    options->listed = listed;
    return NULL;
}

static const char *set_names(struct corefs_options *options, const char *value)
{
    if (strcmp(value, "id") != 0 && strcmp(value, "title") != 0)
        return "give id or title";
    options->titles = strcmp(value, "title") == 0;
    return NULL;
}

static const char *set_whole(uint32_t *field, const char *value)
{
    uint64_t number;
    const char *end;
    if (!parse_number(value, 10, &number, &end) || *end != '\0' || number >= UINT32_MAX)
        return "give a whole number, from 0";
    *field = (uint32_t)number;
    return NULL;
}

static const char *set_mask(uint32_t *field, const char *value)
{
    uint64_t number;
    const char *end;
    if (!parse_number(value, 8, &number, &end) || *end != '\0' || number > ACCESSPERMS)
        return "give an octal mask such as 027";
    *field = (uint32_t)number;
    return NULL;
}

/* `type` is an S_IF constant, or 0 for any. */
static const char *set_path(char **field, const char *value, mode_t type)
{
    char path[PATH_MAX];
    struct stat status;
    if (!realpath(value, path) || stat(path, &status) != 0 || access(path, R_OK) != 0)
        return strerror(errno);
    if (type != 0 && (status.st_mode & S_IFMT) != type)
        return type == S_IFDIR ? "it is not a folder" : "it is not a file";
    char *copy = memory_copy_string(path);
    if (!copy)
        return strerror(ENOMEM);
    free(*field);
    *field = copy;
    return NULL;
}

static const char *add_data(struct corefs_options *options, const char *value)
{
    if (!ARRAY_RESERVE(options->data, options->data_capacity, options->data_count + 1))
        return strerror(ENOMEM);
    options->data[options->data_count] = NULL;
    const char *wrong = set_path(&options->data[options->data_count], value, 0);
    options->data_count += wrong == NULL;
    return wrong;
}

static bool is_named(const char *option, const char *name)
{
    return bytes_equal(bytes_of(option, strcspn(option, "=")), bytes_of_string(name));
}

static bool *find_switch(struct corefs_options *options, const char *option)
{
    if (is_named(option, "merge"))
        return &options->merge;
    if (is_named(option, "verify"))
        return &options->verify;
    if (is_named(option, "nocase"))
        return &options->nocase;
    return is_named(option, "allow_other") ? &options->shared : NULL;
}

static const char unknown[] = "unknown";

static const char *set_value(struct corefs_options *options, const char *option, const char *value)
{
    if (is_named(option, "cache"))
        return set_cache(options, value);
    if (is_named(option, "data"))
        return add_data(options, value);
    if (is_named(option, "base"))
        return set_path(&options->base, value, S_IFDIR);
    if (is_named(option, "oodle"))
        return set_path(&options->oodle, value, S_IFREG);
    if (is_named(option, "views"))
        return set_views(options, value);
    if (is_named(option, "names"))
        return set_names(options, value);
    if (is_named(option, "depth"))
        return set_whole(&options->depth, value);
    if (is_named(option, "uid"))
        return set_whole(&options->uid, value);
    if (is_named(option, "gid"))
        return set_whole(&options->gid, value);
    if (is_named(option, "fmask"))
        return set_mask(&options->file_mask, value);
    if (is_named(option, "dmask"))
        return set_mask(&options->folder_mask, value);
    return unknown;
}

int corefs_options_set(struct corefs_options *options, const char *option,
                       char message[COREFS_MESSAGE_SIZE])
{
    const char *equals = strchr(option, '=');
    bool *flag = find_switch(options, option);
    if (flag && !equals) {
        *flag = true;
        return 0;
    }
    struct error transient = {0};
    int outer = transient_watch();
    const char *wrong =
        flag ? "it takes no value" : set_value(options, option, equals ? equals + 1 : "");
    int code = transient_seen(outer, &transient) ? transient.code : EINVAL;
    if (wrong == unknown) {
        snprintf(message, COREFS_MESSAGE_SIZE, "unknown option '%s'", option);
        return -ENOENT;
    }
    if (wrong)
        snprintf(message, COREFS_MESSAGE_SIZE, "bad option '%s': %s", option, wrong);
    return wrong ? -code : 0;
}

void corefs_options_set_logger(struct corefs_options *options, corefs_logger *log, void *argument)
{
    options->log = log;
    options->log_argument = argument;
}

struct corefs_options *corefs_options_new(void)
{
    struct corefs_options *options = memory_new(sizeof *options);
    if (options)
        *options = defaults;
    return options;
}

void corefs_options_free(struct corefs_options *options)
{
    if (options)
        options_clear(options);
    free(options);
}

static bool copy_path(char **to, const char *from)
{
    return !from || (*to = memory_copy_string(from));
}

bool options_copy(struct corefs_options *to, const struct corefs_options *from)
{
    from = from ? from : &defaults;
    *to = *from;
    if (!to->shared) {
        to->uid = to->uid == NO_ID ? getuid() : to->uid;
        to->gid = to->gid == NO_ID ? getgid() : to->gid;
    }
    to->base = to->oodle = NULL;
    to->data = memory_zeroed(from->data_count, sizeof *to->data);
    to->data_count = to->data_capacity = to->data ? from->data_count : 0;
    bool copied =
        to->data && copy_path(&to->base, from->base) && copy_path(&to->oodle, from->oodle);
    for (size_t i = 0; copied && i < to->data_count; i++)
        copied = copy_path(&to->data[i], from->data[i]);
    return copied;
}

void options_clear(struct corefs_options *options)
{
    for (size_t i = 0; i < options->data_count; i++)
        free(options->data[i]);
    free(options->data);
    free(options->base);
    free(options->oodle);
}
