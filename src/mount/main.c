#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include "base/bounds.h"
#include "mount/daemonize.h"
#include "mount/session.h"
#include "mount/unmount.h"
#include "tree/data/notices.h"

static void log_line(void *argument, const char *line)
{
    (void)argument;
    log_message("%s", line);
}

/* Otherwise a file opened in a closed stream's place would be replaced on detaching. */
static void fill_standard_descriptors(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

/* Keeps the process's size close to the cache's budget, however many threads come to run. */
static void tune_memory(void)
{
    mallopt(M_ARENA_MAX, 1);            /* what one thread evicts, another can reuse */
    mallopt(M_MMAP_THRESHOLD, 4 * MIB); /* chunks reuse the heap instead of faulting in pages */
    mallopt(M_TRIM_THRESHOLD, 8 * MIB);
    mallopt(M_TOP_PAD, MIB);
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, MIB);
    pthread_setattr_default_np(&attributes);
    pthread_attr_destroy(&attributes);
}

static void report_data_files(struct corefs *tree, const char *source)
{
    SCOPED(survey_free) struct survey survey;
    if (survey_source(&survey, tree, SURVEY_QUICK)) {
        notice_unusable(&survey, log_message);
        notice_lacking(&survey, source, log_message);
    }
}

static enum mount_exit run(const struct arguments *arguments)
{
    struct corefs *tree;
    char message[COREFS_MESSAGE_SIZE];
    corefs_options_set_logger(arguments->tree_options, log_line, NULL);
    if (corefs_open(arguments->source, arguments->tree_options, &tree, message) != 0) {
        log_message("%s", message);
        return EXIT_SOURCE;
    }
    struct mount_point point;
    enum mount_exit status = EXIT_MOUNT;
    if (mount_point_prepare(arguments, &point)) {
        report_data_files(tree, arguments->source);
        status = arguments->foreground || daemonize_begin() ? session_run(tree, arguments, &point)
                                                            : EXIT_ERROR;
        mount_point_tidy(&point);
    }
    corefs_close(tree);
    return status;
}

int main(int count, char **words)
{
    fill_standard_descriptors();
    tune_memory();
    SCOPED(arguments_free) struct arguments arguments;
    enum mount_exit status;
    if (arguments_parse(count, words, &arguments, &status))
        status = arguments.unmounts ? unmount(arguments.mount_point) : run(&arguments);
    return (int)status;
}
