/* The libFuzzer target for the Oodle decoder alone. */
#include <stdlib.h>

#include "base/bounds.h"
#include "oodle_case.h"

#define MAX_SIZE (300 * KIB) /* two blocks */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    free(oodle_case_run(bytes_of(data, size), MAX_SIZE, &(size_t){0}, &(struct error){0}));
    return 0;
}
