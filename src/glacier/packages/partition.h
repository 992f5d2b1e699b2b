/* A partition is a base package and its patches: chunk0.rpkg, chunk0patch1.rpkg and so on. */
#ifndef GLACIER_PACKAGES_PARTITION_H
#define GLACIER_PACKAGES_PARTITION_H

#include "format/reader.h"

#define PACKAGE_EXTENSION ".rpkg"

/* A package with a name of another form is a partition by itself. False if it is no .rpkg. */
bool partition_name(const char *package_name, char name[NAME_SIZE]);

/* 0 for a name with no patch number. */
uint64_t partition_patch_number(const char *package_name);

/* For qsort over package names: the order in which the game applies them. */
int partition_compare(const void *a, const void *b);

#endif
