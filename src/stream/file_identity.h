/*
 * Tells a replaced file from one that merely has a new inode number. FAT, exFAT and many FUSE
 * filesystems store no such numbers, and make up another whenever the kernel has forgotten a file.
 *
 * From its first read on, a small file is known by a hash of its content. A large one is kept in
 * the kernel's memory by a mapping, so that its number stays.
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

/* Whether the open file is the one that the first call saw: 0, ESTALE, or a failed read's errno. */
int file_identity_check(struct file_identity *identity, int descriptor, const struct stat *status);

/* Whether the file that has `status` is known to be another. Opens `path` only if in doubt. */
bool file_identity_differs(struct file_identity *identity, int directory, const char *path,
                           const struct stat *status);

#endif
