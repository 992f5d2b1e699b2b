/* Each file ends with UNIT_SUITE(name, test...), which is all that it takes to be run. */
#ifndef TESTS_UNIT_UNIT_H
#define TESTS_UNIT_UNIT_H

#include <check.h>

#include "base/buffer.h"
#include "base/memory.h"

void unit_add_suite(const char *name, const TTest *const *tests, size_t count);

#define UNIT_SUITE(name, ...)                                \
    __attribute__((constructor)) static void add_suite(void) \
    {                                                        \
        const TTest *const tests[] = {__VA_ARGS__};          \
        unit_add_suite(name, tests, COUNT_OF(tests));        \
    }

/* Lasts until the next call. */
const char *unit_hex(struct bytes bytes);

#endif
