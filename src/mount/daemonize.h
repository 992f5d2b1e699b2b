/* Going into the background such that the command returns only once the mount is usable. */
#ifndef MOUNT_DAEMONIZE_H
#define MOUNT_DAEMONIZE_H

#include "mount/log.h"

/*
 * Forks. The parent does not return: it exits with 0 once the child calls daemonize_finish, or else
 * with the child's status. No thread may have been started.
 */
bool daemonize_begin(void);

/* Lets go of the terminal and the parent. Does nothing without daemonize_begin. */
void daemonize_finish(void);

#endif
