#include "stream/write_watch.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <unistd.h>

enum {
    MAX_WATCHED_FILES = 8192, /* the user's other programs draw on the same allowance */
};

/* Shared, since the kernel gives one number to all the watches on an inode. */
struct watched_file {
    int number;
    unsigned users;
    uint64_t writes;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards all below, and the files */
static int inotify = -1;
static void *files; /* a tsearch tree */
static size_t file_count;
static uint64_t overflows; /* each counts as a write to every file */

static int compare_files(const void *a, const void *b)
{
    return ((const struct watched_file *)a)->number - ((const struct watched_file *)b)->number;
}

static struct watched_file *find_file(int number)
{
    void **found = tfind(&(struct watched_file){.number = number}, &files, compare_files);
    return found ? *found : NULL;
}

static uint64_t count_writes(const struct watched_file *file)
{
    struct inotify_event event; /* those of a file's own watch have no name */
    while (read(inotify, &event, sizeof event) > 0) {
        struct watched_file *written = find_file(event.wd);
        if (written && event.mask & IN_MODIFY)
            written->writes++;
        overflows += (event.mask & IN_Q_OVERFLOW) != 0;
    }
    return file->writes + overflows;
}

static struct watched_file *watch_file(int descriptor)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    if (inotify < 0)
        inotify = inotify_init1(IN_CLOEXEC | IN_NONBLOCK);
    int number = file_count < MAX_WATCHED_FILES ? inotify_add_watch(inotify, path, IN_MODIFY) : -1;
    struct watched_file *file = find_file(number);
    if (file || number < 0)
        return file;

    if ((file = malloc(sizeof *file)))
        *file = (struct watched_file){.number = number};
    if (file && tsearch(file, &files, compare_files)) {
        file_count++;
        return file;
    }
    inotify_rm_watch(inotify, number);
    free(file);
    return NULL;
}

void write_watch_start(struct write_watch *watch, int descriptor)
{
    pthread_mutex_lock(&lock);
    if ((watch->file = watch_file(descriptor))) {
        watch->file->users++;
        watch->writes_at_start = count_writes(watch->file);
    }
    pthread_mutex_unlock(&lock);
}

bool write_watch_has_fired(const struct write_watch *watch)
{
    pthread_mutex_lock(&lock);
    bool has_fired = watch->file && count_writes(watch->file) != watch->writes_at_start;
    pthread_mutex_unlock(&lock);
    return has_fired;
}

void write_watch_stop(struct write_watch *watch)
{
    pthread_mutex_lock(&lock);
    if (watch->file && --watch->file->users == 0) {
        inotify_rm_watch(inotify, watch->file->number);
        tdelete(watch->file, &files, compare_files);
        file_count--;
        free(watch->file);
    }
    pthread_mutex_unlock(&lock);
}
