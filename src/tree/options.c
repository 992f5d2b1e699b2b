#include "tree/options.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/list.h"
#include "base/memory.h"
#include "format/view.h"
#include "text/path.h"
#include "tree/real_path.h"

enum {
    MAX_MOD_COUNT = 1000,
};

static const struct corefs_options defaults = {
    .cache_limit = 256 * MIB,
    .listed = (1U << LIST_META) - 1,
    .depth = UINT_MAX,
    .uid = NO_ID,
    .gid = NO_ID,
};

/* Each setter returns NULL, or what is wrong with the value. */

static bool parse_number(const char *text, int base, uint64_t *number, const char **end)
{
    char *stop;
    errno = 0;
    *number = strtoull(text, &stop, base);
    *end = stop;
    return isdigit((unsigned char)*text) && errno == 0;
}

static const char *set_size(void *field, const char *value)
{
    static const char units[] = "kmg";
    const char *const problem = "give a size such as 64m, in bytes or with k, m or g";
    uint64_t size;
    const char *end;
    if (!parse_number(value, 10, &size, &end))
        return problem;
    const char *unit = *end ? strchr(units, tolower((unsigned char)*end)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (end[unit != NULL] != '\0' || size > (SIZE_MAX >> shift))
        return problem;
    *(size_t *)field = (size_t)size << shift;
    return NULL;
}

static const char *set_views(void *field, const char *value)
{
    static const char *const words[] = {
        [LIST_RAW] = "raw",     [LIST_JSON] = "json", [LIST_TEXT] = "text",
        [LIST_MEDIA] = "media", [LIST_META] = "meta", [LIST_RESOLVED] = "resolved",
    };
    unsigned listed = 1U << LIST_ALWAYS;
    do {
        struct bytes word = bytes_of(value, strcspn(value, ":"));
        unsigned found = bytes_equal(word, bytes_of_string("all")) ? defaults.listed : 0;
        for (unsigned i = LIST_RAW; i < COUNT_OF(words); i++)
            found |= (unsigned)bytes_equal(word, bytes_of_string(words[i])) << i;
        if (found == 0)
            return "give raw, json, text, media, meta or resolved, joined by colons";
        listed |= found;
        value += word.size;
    } while (*value++ == ':');
    *(unsigned *)field = listed;
    return NULL;
}

static const char *set_names(void *field, const char *value)
{
    if (strcmp(value, "id") != 0 && strcmp(value, "title") != 0)
        return "give id or title";
    *(bool *)field = strcmp(value, "title") == 0;
    return NULL;
}

static bool set_below(uint32_t *field, const char *value, int base, uint64_t limit)
{
    uint64_t number;
    const char *end;
    if (!parse_number(value, base, &number, &end) || *end != '\0' || number >= limit)
        return false;
    *field = (uint32_t)number;
    return true;
}

static const char *set_number(void *field, const char *value)
{
    return set_below(field, value, 10, UINT32_MAX) ? NULL : "give a whole number, from 0";
}

static const char *set_mask(void *field, const char *value)
{
    return set_below(field, value, 8, ACCESSPERMS + 1) ? NULL : "give an octal mask such as 027";
}

static const char *set_both_masks(void *field, const char *value)
{
    struct corefs_options *options = CONTAINER_OF(field, struct corefs_options, file_mask);
    const char *problem = set_mask(field, value);
    if (!problem)
        options->folder_mask = options->file_mask;
    return problem;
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

static const char *set_folder(void *field, const char *value)
{
    return set_path(field, value, S_IFDIR);
}

static const char *set_file(void *field, const char *value)
{
    return set_path(field, value, S_IFREG);
}

static const char *add_data(void *field, const char *value)
{
    struct corefs_options *options = CONTAINER_OF(field, struct corefs_options, data);
    if (!ARRAY_RESERVE(options->data, options->data_capacity, options->data_count + 1))
        return strerror(ENOMEM);
    options->data[options->data_count] = NULL;
    const char *problem = set_path(&options->data[options->data_count], value, 0);
    options->data_count += problem == NULL;
    return problem;
}

/* What lies within an archive is looked up later, since opening that takes time. */
static const char *add_mod(void *field, const char *value)
{
    struct corefs_options *options = CONTAINER_OF(field, struct corefs_options, mods);
    char real[PATH_MAX];
    char path[PATH_MAX];
    const char *inner = real_path_split(value, real);
    if (!inner || access(real, R_OK) != 0)
        return strerror(errno);
    if (*inner != '\0' && !path_join(path, real, inner))
        return strerror(ENAMETOOLONG);
    if (options->mod_count == MAX_MOD_COUNT)
        return "there are more mods than the limit of 1000";
    if (!ARRAY_RESERVE(options->mods, options->mod_capacity, options->mod_count + 1) ||
        !(options->mods[options->mod_count] = memory_copy_string(*inner != '\0' ? path : real)))
        return strerror(ENOMEM);
    options->mod_count++;
    options->merge = true;
    return NULL;
}

/* The columns: spelling in --help, member, setter, help text. */
/* clang-format off */
#define OPTIONS(X) \
    X("cache=SIZE      ", cache_limit, set_size, "budget for chunks, views and tables; k, m or g (256m)") \
    X("data=PATH       ", data, add_data, "type databases, name lists and dictionaries; repeatable\n" \
                                          "                     ($XDG_DATA_HOME/corefs)") \
    X("base=DIR        ", base, set_folder, "the game that SOURCE is a mod of") \
    X("mod=PATH        ", mods, add_mod, "lay a mod over SOURCE; repeatable, the later winning") \
    X("views=A:B       ", listed, set_views, "what is listed, of raw, json, text, media, meta and\n" \
                                             "                     resolved (the first four)") \
    X("depth=N         ", depth, set_number, "how many levels of containers open; 0 only unwraps") \
    X("names=id|title  ", titles, set_names, "title adds the human name, where one is known (id)") \
    X("merge           ", merge, NULL, "show a folder of packages as the game sees it") \
    X("verify          ", verify, NULL, "check checksums before serving what they cover") \
    X("nocase          ", nocase, NULL, "look names up without regard to case") \
    X("oodle=FILE      ", oodle, set_file, "your own Oodle library, in place of the built-in decoder") \
    X("uid=N           ", uid, set_number, "the owner of every file (you)") \
    X("gid=N           ", gid, set_number, "the group of every file (yours)") \
    X("fmask=OCTAL     ", file_mask, set_mask, "permissions to take from files (0)") \
    X("dmask=OCTAL     ", folder_mask, set_mask, "permissions to take from folders (0)") \
    X("umask=OCTAL     ", file_mask, set_both_masks, "permissions to take from both") \
    X("allow_other     ", shared, NULL, "let others in, as far as the source's permissions do")
/* clang-format on */

#define AS_ROW(spelling, member, set, help) \
    {spelling, offsetof(struct corefs_options, member), set},
#define AS_HELP(spelling, member, set, help) "  -o " spelling help "\n"

static const struct option_row {
    const char *spelling;
    size_t offset;
    const char *(*set)(void *field, const char *value); /* NULL for a bool that takes no value */
} option_rows[] = {OPTIONS(AS_ROW)};

const char *corefs_options_help(void)
{
    return OPTIONS(AS_HELP);
}

static const struct option_row *find_row(const char *option)
{
    struct bytes name = bytes_of(option, strcspn(option, "="));
    for (const struct option_row *row = option_rows; row < option_rows + COUNT_OF(option_rows);
         row++) {
        if (bytes_equal(name, bytes_of(row->spelling, strcspn(row->spelling, "= "))))
            return row;
    }
    return NULL;
}

int corefs_options_set(struct corefs_options *options, const char *option,
                       char message[COREFS_MESSAGE_SIZE])
{
    const struct option_row *row = find_row(option);
    if (!row) {
        snprintf(message, COREFS_MESSAGE_SIZE, "unknown option '%s'", option);
        return -ENOENT;
    }
    void *field = (char *)options + row->offset;
    const char *equals = strchr(option, '=');
    if (!row->set && !equals) {
        *(bool *)field = true;
        return 0;
    }
    struct error transient = {0};
    int outer = transient_watch();
    const char *problem =
        row->set ? row->set(field, equals ? equals + 1 : "") : "it takes no value";
    int code = transient_seen(outer, &transient) ? transient.code : EINVAL;
    if (problem)
        snprintf(message, COREFS_MESSAGE_SIZE, "bad option '%s': %s", option, problem);
    return problem ? -code : 0;
}

void corefs_options_set_logger(struct corefs_options *options, corefs_logger *log, void *argument)
{
    options->log = log;
    options->log_argument = argument;
}

void corefs_options_set_fault_handler(struct corefs_options *options, corefs_fault_handler *handle,
                                      void *argument)
{
    options->handle_fault = handle;
    options->fault_argument = argument;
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

/* `count` becomes 0 if there is no room for the list. */
static bool copy_paths(char ***to, size_t *count, char *const *from)
{
    *to = memory_zeroed(*count, sizeof **to);
    *count = *to ? *count : 0;
    bool copied = *to != NULL;
    for (size_t i = 0; copied && from && i < *count; i++)
        copied = copy_path(&(*to)[i], from[i]);
    return copied;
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
    bool has_data = copy_paths(&to->data, &to->data_count, from->data);
    bool has_mods = copy_paths(&to->mods, &to->mod_count, from->mods);
    to->data_capacity = to->data_count;
    to->mod_capacity = to->mod_count;
    return has_data && has_mods && copy_path(&to->base, from->base) &&
           copy_path(&to->oodle, from->oodle);
}

void options_clear(struct corefs_options *options)
{
    for (size_t i = 0; i < options->data_count; i++)
        free(options->data[i]);
    free(options->data);
    for (size_t i = 0; i < options->mod_count; i++)
        free(options->mods[i]);
    free(options->mods);
    free(options->base);
    free(options->oodle);
}
