#include <malloc.h>
#include <stdio.h>

#include "base/bounds.h"
#include "tool/arguments.h"

int main(int count, char **words)
{
    /* Lets chunks reuse heap memory, instead of faulting in newly mapped pages. */
    mallopt(M_MMAP_THRESHOLD, 4 * MIB);
    mallopt(M_TRIM_THRESHOLD, 8 * MIB);
    mallopt(M_TOP_PAD, MIB);
    static char output[64 * KIB]; /* stdio would write 4 KiB at a time */
    if (!output_is_terminal())
        setvbuf(stdout, output, _IOFBF, sizeof output);
    SCOPED(invocation_free) struct invocation invocation = {0};
    command_runner *run = arguments_parse(count, words, &invocation);
    return (int)output_finish(run ? run(&invocation) : EXIT_OK);
}
