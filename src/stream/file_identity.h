/*
 * Tells a replaced file from one that merely has a new inode number. FAT, exFAT and many FUSE
 * filesystems store no such numbers, and make up another whenever the kernel has forgotten a file.
 *
 * From its first read on, a small file is known by a hash of its content. A large one has an
 * inotify watch, which keeps its number from changing and shows a write that restores its times.
 */
#ifndef STREAM_FILE_IDENTITY_H
#define STREAM_FILE_IDENTITY_H

#include <stdbool.h>
#include <sys/stat.h>

/* Reference-counted, and safe from any thread. */
struct file_identity;

struct file_identity *file_identity_new(void);
/* These two accept NULL. */
struct file_identity *file_identity_retain(struct file_identity *identity);
void file_identity_release(struct file_identity *identity);

/* Call it before each read; only the first call does anything. */
void file_identity_learn(struct file_identity *identity, int descriptor);
/* Whether the open file is still the same one: 0, ESTALE, or a failed read's errno. */
int file_identity_check(struct file_identity *identity, int descriptor, const struct stat *status);

/* Whether the file that has `status` is known to be another. Opens `path` only if in doubt. */
bool file_identity_differs(struct file_identity *identity, int directory, const char *path,
                           const struct stat *status);

#endif
