#include "tool/command.h"

#include <stdio.h>
#include <unistd.h>

#include "base/memory.h"
#include "text/path.h"
#include "tree/data/notices.h"
#include "tree/options.h"

static void log_line(void *argument, const char *line)
{
    (void)argument;
    warn_user("%s", line);
}

static bool set_options(struct corefs_options *options, const char *const *list, size_t count)
{
    char message[COREFS_MESSAGE_SIZE];
    for (size_t i = 0; i < count && list[i]; i++) {
        if (corefs_options_set(options, list[i], message) != 0)
            return complain("%s (see corefs-tool --help)", message);
    }
    return true;
}

struct corefs_options *make_options(const struct invocation *invocation,
                                    const struct tree_needs *needs)
{
    struct corefs_options *options = allocated(corefs_options_new());
    options->for_diff = needs->for_diff;
    if (needs->handle_fault)
        corefs_options_set_fault_handler(options, needs->handle_fault, needs->fault_argument);
    else
        corefs_options_set_logger(options, log_line, NULL);
    if (set_options(options, needs->default_options, COUNT_OF(needs->default_options)) &&
        set_options(options, invocation->options.all, invocation->options.count) &&
        set_options(options, needs->forced_options, COUNT_OF(needs->forced_options)))
        return options;
    corefs_options_free(options);
    return NULL;
}

/* Once, though diff opens two trees. */
static void warn_of_unusable_data(const struct corefs_options *options)
{
    static bool has_warned;
    if (has_warned)
        return;
    has_warned = true;
    SCOPED(survey_free) struct survey survey;
    need_memory(survey_data_files(&survey, options, SURVEY_QUICK));
    notice_unusable(&survey, warn_user);
}

/* A part of a romfs needs the dictionaries and the parents that are above it. */
static void use_enclosing_romfs(struct corefs_options *options, const char *source)
{
    char folder[PATH_MAX];
    char path[sizeof "base=" + PATH_MAX];
    if (options->base || !realpath(source, folder))
        return;
    for (char *slash; (slash = strrchr(folder, '/')) && slash != folder;) {
        *slash = '\0';
        if (path_join(path, folder, "Pack/ZsDic.pack.zs") && access(path, R_OK) == 0) {
            snprintf(path, sizeof path, "base=%s", folder);
            set_options(options, &(const char *){path}, 1);
            return;
        }
    }
}

struct corefs *open_tree(const struct invocation *invocation, const char *source,
                         const struct tree_needs *needs)
{
    static const struct tree_needs no_needs;
    needs = needs ? needs : &no_needs;
    struct corefs *tree = NULL;
    struct corefs_options *options = make_options(invocation, needs);
    char message[COREFS_MESSAGE_SIZE];
    if (options)
        use_enclosing_romfs(options, source);
    if (options && corefs_open(source, options, &tree, message) != 0)
        complain("%s", message);
    if (tree && !needs->surveys_data)
        warn_of_unusable_data(options);
    corefs_options_free(options);
    return tree;
}
