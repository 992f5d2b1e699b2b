/*
 * A shared library that is loaded when first needed, so that it does not slow every start:
 *
 *     #define FUNCTIONS(X) X(thing_open) X(thing_close)
 *     static struct { FUNCTIONS(DYNAMIC_POINTER) } api;
 *     static struct dynamic_library library = DYNAMIC_LIBRARY("libthing.so.1", FUNCTIONS, api);
 */
#ifndef BASE_DYNAMIC_LIBRARY_H
#define BASE_DYNAMIC_LIBRARY_H

#include <pthread.h>

#include "base/error.h"

struct dynamic_library {
    const char *file_name;
    const char *const *symbols; /* NULL last */
    void *pointers;             /* a function pointer for each */
    pthread_mutex_t lock;
    bool is_loaded;
};

#define DYNAMIC_POINTER(name) __typeof__(name) *(name);
#define DYNAMIC_SYMBOL(name) #name,
#define DYNAMIC_LIBRARY(file_name, list, pointers)                                \
    {                                                                             \
        file_name, (const char *const[]){list(DYNAMIC_SYMBOL) NULL}, &(pointers), \
            PTHREAD_MUTEX_INITIALIZER                                             \
    }

/* Fills in the pointers, once. Safe from any thread. The library stays loaded. */
bool dynamic_library_load(struct dynamic_library *library, struct error *error);

#endif
