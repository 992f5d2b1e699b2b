/* Damage is part of the output and no failure, since git ends a whole log at a textconv's first. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "base/memory.h"
#include "tool/command.h"
#include "tool/show/dictionaries.h"
#include "tool/show/lone_file.h"
#include "tool/show/members.h"
#include "tool/show/raw_bytes.h"
#include "tree/data/data_files.h"

struct show {
    const char *file;
    char last_fault[COREFS_MESSAGE_SIZE];
};

static void note_fault(void *argument, const struct corefs_fault *fault)
{
    struct show *show = argument;
    snprintf(show->last_fault, sizeof show->last_fault, "%s", fault->message);
    warn_user("%s: %s", fault->path, fault->message);
}

static void add_data_option(struct invocation *invocation, struct arena *texts, const char *path)
{
    char *option = allocated(arena_new(texts, sizeof "data=" + strlen(path), 1));
    stpcpy(stpcpy(option, "data="), path);
    invocation->options.all[invocation->options.count++] = option;
}

/* The dictionaries join the user's data files, or else those of the default folder. */
static struct corefs *open_with_dictionaries(const struct invocation *invocation,
                                             const char *folder, struct show *show)
{
    SCOPED(string_set_free) struct string_set found = {0};
    dictionaries_find(show->file, &found);
    SCOPED(arena_free) struct arena texts = {0};
    struct invocation extended = {
        .options.all = allocated(arena_new(&texts, invocation->options.count + 1 + found.count,
                                           sizeof *extended.options.all))};
    bool has_data = false;
    for (size_t i = 0; i < invocation->options.count; i++) {
        has_data |= bytes_start_with(bytes_of_string(invocation->options.all[i]), "data=");
        extended.options.all[extended.options.count++] = invocation->options.all[i];
    }
    char usual[PATH_MAX];
    if (!has_data && data_default_folder(usual) && access(usual, R_OK) == 0)
        add_data_option(&extended, &texts, usual);
    for (size_t i = 0; i < found.count; i++)
        add_data_option(&extended, &texts, (const char *)found.strings[i].data);
    return open_tree(&extended, folder,
                     &(struct tree_needs){.forced_options = {"views=raw:json:text"},
                                          .handle_fault = note_fault,
                                          .fault_argument = show});
}

/* So that a change shows even in a part that cannot be read. */
static void print_stored_checksum(const char *path)
{
    SCOPED(raw_bytes_free) struct raw_bytes raw = raw_bytes_start();
    char piece[64 * KIB];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = -1;
    while (descriptor >= 0 && (size = read(descriptor, piece, sizeof piece)) > 0)
        raw_bytes_add(&raw, &(struct iovec){piece, (size_t)size}, 1);
    if (size == 0 || succeeded(-errno, path)) {
        SCOPED(buffer_free) struct buffer line = buffer_empty(SIZE_MAX);
        buffer_append_string(&line, "as stored: ");
        raw_bytes_describe(&raw, &line);
        print_buffer(&line);
    }
    if (descriptor >= 0)
        close(descriptor);
}

/* False for an empty file and for /dev/null, and after an error. */
static bool has_content(const char *path)
{
    struct stat status;
    struct stat null;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return succeeded(-errno, path);
    if (S_ISREG(status.st_mode))
        return status.st_size > 0;
    if (S_ISCHR(status.st_mode) && stat("/dev/null", &null) == 0 && status.st_rdev == null.st_rdev)
        return false;
    return complain("%s: it is not a regular file (%s)", path,
                    S_ISDIR(status.st_mode) ? "name one file in it" : "save it as one first");
}

enum exit_status run_show(const struct invocation *invocation)
{
    struct show show = {invocation->operands[0]};
    const char *folder = has_content(show.file) ? lone_file_link(show.file) : NULL;
    if (!folder)
        return EXIT_OK;
    struct corefs *tree = open_with_dictionaries(invocation, folder, &show);
    if (tree && !members_print(tree, show.last_fault))
        print_stored_checksum(show.file);
    corefs_close(tree);
    lone_file_unlink();
    return EXIT_OK;
}
