/*
 * unoodle CASE [STRIDE]
 *
 * Writes what a case (oodle_case.h) decodes to, or else its error. With STRIDE, it tries the case
 * cut at every STRIDEth length and with bits changed there, and prints how many mutants of each of
 * the two kinds were tried and how many were refused.
 */
#include <stdio.h>
#include <stdlib.h>

#include "base/bounds.h"
#include "oodle_case.h"
#include "stage.h"

/* On a copy of its exact size, so that ASan sees a read past its end. */
static bool is_refused(const uint8_t *test, size_t size)
{
    uint8_t *copy = malloc(size);
    if (!copy)
        abort();
    uint8_t *out = oodle_case_run(bytes_of(memcpy(copy, test, size), size), MAX_BLOCK_SIZE,
                                  &(size_t){0}, &(struct error){0});
    bool refused = out == NULL;
    free(copy);
    free(out);
    return refused;
}

static void run_mutants(struct buffer *test, size_t stride)
{
    size_t count = 0;
    size_t refused_cuts = 0;
    size_t refused_changes = 0;
    for (size_t at = sizeof(uint32_t); at < test->size; at += stride, count++) {
        uint8_t change = (uint8_t)(1U << at % 8);
        refused_cuts += is_refused(test->data, at);
        test->data[at] ^= change;
        refused_changes += is_refused(test->data, test->size);
        test->data[at] ^= change;
    }
    printf("%zu %zu %zu\n", count, refused_cuts, refused_changes);
}

static void print_decoded(struct bytes test, struct error *error)
{
    char text[ERROR_TEXT_SIZE];
    size_t size;
    uint8_t *out = oodle_case_run(test, MAX_BLOCK_SIZE, &size, error);
    if (out)
        fwrite(out, 1, size, stdout);
    else
        fprintf(stderr, "%s\n", error_describe(error, text));
    free(out);
}

int main(int count, char **words)
{
    struct buffer test;
    struct error error = {0};
    if (count < 2 || !read_whole_file(words[1], &test))
        return 2;
    if (count > 2)
        run_mutants(&test, strtoul(words[2], NULL, 10));
    else
        print_decoded(buffer_bytes(&test), &error);
    buffer_free(&test);
    return error.code != 0;
}
