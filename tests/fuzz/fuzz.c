/* The libFuzzer target. COREFS_STAGES names the folder of stages; scripts/fuzz sets it up. */
#include <stdlib.h>

#include "stage.h"
#include "walk.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const char *stages = getenv("COREFS_STAGES");
    if (!stages)
        walk_abort("COREFS_STAGES", "it is not set");
    struct stage_case test;
    if (stage_case_parse(bytes_of(data, size), &test))
        stage_case_run(stages, &test);
    return 0;
}
