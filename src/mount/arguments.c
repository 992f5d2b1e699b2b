#include "mount/arguments.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "corefs/corefs.h"
#include "mount/ahead/ahead.h"
#include "text/option_list.h"
#include "tree/options.h"

static void print_help(void)
{
    printf("Usage: corefs [-f] [-o OPTION,...] SOURCE MOUNTPOINT\n"
           "       corefs -u MOUNTPOINT\n"
           "Mount a game's data folder, or one file of it, as an ordinary read-only tree.\n"
           "\n"
           "  -f, --foreground   stay in the foreground, and log to standard error\n"
           "  -d, --debug        the same, and trace every request\n"
           "  -u, --unmount      unmount\n"
           "  -h, --help         show this help\n"
           "  -V, --version      show the version\n"
           "\n"
           "%s"
           "  -o allow_root      let root in too, and nobody else\n"
           "  -o nopush          never work ahead of a program that walks the tree\n"
           "  -o nonempty        mount over a folder that has files in it\n"
           "\n"
           "See corefs(1) and corefs-tree(5).\n",
           corefs_options_help());
}

/* A name that ends in '=' or '-' stands for all that start with it. */
static bool is_among(const char *option, const char *const *names)
{
    for (; *names; names++) {
        size_t length = strlen(*names);
        bool is_prefix = strchr("=-", (*names)[length - 1]);
        if (strncmp(option, *names, length + !is_prefix) == 0)
            return true;
    }
    return false;
}

/* For scripts/benchmarks/ahead.py, which measures each mechanism apart. */
static unsigned disabled_by_environment(void)
{
    const char *names = getenv("COREFS_BENCH_WITHOUT");
    if (!names)
        return 0;
    return (strstr(names, "dir_prefetch") ? AHEAD_DIR_PREFETCH : 0U) |
           (strstr(names, "linger") ? AHEAD_LINGER : 0U) |
           (strstr(names, "standby") ? AHEAD_STANDBY : 0U);
}

static bool apply_option(struct arguments *arguments, const char *option)
{
    /* What mount(8) and fstab lines add, and a read-only tree with no programs has no use for. */
    static const char *const ignored[] = {
        "rw",       "ro",       "defaults", "auto",       "noauto",   "user",       "users",
        "nouser",   "owner",    "group",    "user=",      "nofail",   "_netdev",    "dev",
        "nodev",    "suid",     "nosuid",   "exec",       "sync",     "async",      "dirsync",
        "atime",    "noatime",  "diratime", "nodiratime", "relatime", "norelatime", "strictatime",
        "lazytime", "comment=", "helper=",  "uhelper=",   "x-",       "X-",         NULL,
    };
    static const char *const for_kernel[] = {
        "noexec", "auto_unmount", "default_permissions", "context=", NULL,
    };
    char message[COREFS_MESSAGE_SIZE];
    if (strcmp(option, "nopush") == 0) {
        arguments->disabled |= AHEAD_PAGE_PUSH | AHEAD_DIR_PREFETCH | AHEAD_LINGER;
    } else if (strcmp(option, "nonempty") == 0) {
        arguments->allows_nonempty = true;
    } else if (strcmp(option, "allow_root") == 0) {
        arguments->allows_root = true;
    } else if (strcmp(option, "nosymfollow") == 0) {
        arguments->nosymfollow = true;
    } else if (strncmp(option, "fsname=", strlen("fsname=")) == 0) {
        arguments->filesystem_name = option + strlen("fsname=");
    } else if (is_among(option, for_kernel)) {
        buffer_append_byte(&arguments->kernel_options, ',');
        option_list_append(&arguments->kernel_options, option);
    } else if (!is_among(option, ignored) &&
               corefs_options_set(arguments->tree_options, option, message) != 0) {
        log_message("%s (see corefs --help)", message);
        return false;
    }
    arguments->noexec |= strcmp(option, "noexec") == 0;
    arguments->auto_unmount |= strcmp(option, "auto_unmount") == 0;
    return true;
}

/*
 * The kernel has no allow_root: it lets everyone in, and libfuse refuses the requests of others.
 * What is cached needs no request, so the modes must shut them out.
 */
static void restrict_to_owner(struct corefs_options *options)
{
    if (options->uid != NO_ID && options->uid != getuid())
        log_message("uid= is ignored with allow_root, since it would let that user in");
    options->shared = false;
    options->uid = getuid();
    options->file_mask |= S_IRWXG | S_IRWXO;
    options->folder_mask |= S_IRWXG | S_IRWXO;
}

static void settle_access(struct arguments *arguments)
{
    struct corefs_options *options = arguments->tree_options;
    if (arguments->allows_root) {
        restrict_to_owner(options);
        buffer_append_string(&arguments->kernel_options, ",allow_root");
    } else if (options->shared) {
        buffer_append_string(&arguments->kernel_options, ",allow_other");
    }
    /* On a private mount this only spares ACCESS requests, so it must not lock the owner out. */
    bool owner_may_read = (options->uid == NO_ID || options->uid == getuid()) &&
                          !(options->file_mask & S_IRUSR) &&
                          !(options->folder_mask & (S_IRUSR | S_IXUSR));
    if (arguments->allows_root || options->shared || owner_may_read)
        buffer_append_string(&arguments->kernel_options, ",default_permissions");
}

static bool apply_options(struct arguments *arguments, char *list)
{
    for (const char *option; (option = option_list_next(&list));) {
        if (!apply_option(arguments, option))
            return false;
    }
    return true;
}

static bool apply_flag(struct arguments *arguments, int flag, const char *word,
                       enum mount_exit *status)
{
    switch (flag) {
    case 'd':
        arguments->debug = arguments->foreground = true;
        return true;
    case 'f':
        arguments->foreground = true;
        return true;
    case 'u':
        arguments->unmounts = true;
        return true;
    case 'o':
        return apply_options(arguments, optarg);
    case 'h':
        print_help();
        *status = EXIT_OK;
        return false;
    case 'V':
        puts("corefs " COREFS_VERSION);
        *status = EXIT_OK;
        return false;
    case ':':
        log_message("-o needs a list of options after it (see corefs --help)");
        return false;
    default:
        if (optopt != 0)
            log_message("unknown option '-%c' (see corefs --help)", optopt);
        else
            log_message("unknown option '%s' (see corefs --help)", word);
        return false;
    }
}

bool arguments_parse(int count, char **words, struct arguments *arguments, enum mount_exit *status)
{
    static const struct option long_flags[] = {
        {.name = "foreground", .val = 'f'}, {.name = "debug", .val = 'd'},
        {.name = "unmount", .val = 'u'},    {.name = "help", .val = 'h'},
        {.name = "version", .val = 'V'},    {0},
    };
    *arguments = (struct arguments){
        .command = words[0],
        .command_size = (size_t)(strchr(words[count - 1], '\0') + 1 - words[0]),
        .tree_options = corefs_options_new(),
        .kernel_options = buffer_empty(SIZE_MAX),
        .disabled = disabled_by_environment(),
    };
    *status = arguments->tree_options ? EXIT_USAGE : EXIT_ERROR;
    if (!arguments->tree_options) {
        log_message("out of memory");
        return false;
    }
    for (int flag; (flag = getopt_long(count, words, ":dfuo:hV", long_flags, NULL)) != -1;) {
        if (!apply_flag(arguments, flag, words[optind - 1], status))
            return false;
    }
    int wanted = arguments->unmounts ? 1 : 2;
    if (count - optind > wanted)
        log_message("unexpected argument '%s' (see corefs --help)", words[optind + wanted]);
    else if (count - optind < wanted)
        log_message("usage: corefs %s MOUNTPOINT (see corefs --help)",
                    arguments->unmounts ? "-u" : "[-f] [-o OPTION,...] SOURCE");
    if (count - optind != wanted)
        return false;
    arguments->source = arguments->unmounts ? NULL : words[optind];
    arguments->mount_point = words[count - 1];
    settle_access(arguments);
    return true;
}

void arguments_free(struct arguments *arguments)
{
    corefs_options_free(arguments->tree_options);
    buffer_free(&arguments->kernel_options);
}
