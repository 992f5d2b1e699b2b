#include "oodle_case.h"

#include <stdio.h>

#include "base/memory.h"
#include "codec/oodle.h"

static void require(bool holds, const char *claim)
{
    if (!holds) {
        fprintf(stderr, "it does not hold that %s\n", claim);
        abort();
    }
}

/* The two outputs start different, so that a byte left unwritten shows. */
static uint8_t *new_output(size_t size, int fill)
{
    uint8_t *out = malloc(size + OODLE_OUTPUT_SLACK);
    require(out != NULL, "there is memory");
    return memset(out, fill, size);
}

uint8_t *oodle_case_run(struct bytes test, size_t max_size, size_t *size, struct error *error)
{
    if (test.size < sizeof(uint32_t)) {
        format_error(error, 0, "the case has no size");
        return NULL;
    }
    *size = MIN(load_u32(test.data, ORDER_LITTLE), max_size);
    struct bytes stream = bytes_of(test.data + sizeof(uint32_t), test.size - sizeof(uint32_t));

    struct error portable_error = {0};
    uint8_t *out = new_output(*size, 0);
    uint8_t *portable = new_output(*size, 0xFF);
    bool is_decoded = oodle_decode(stream, out, *size, error);
    require(oodle_decode_portable(stream, portable, *size, &portable_error) == is_decoded,
            "both paths accept the same streams");
    require(is_decoded ? error->code == 0 && memcmp(out, portable, *size) == 0
                       : is_format_error(error) && error->offset <= stream.size,
            "both paths give the same bytes, or there is an error with a place");
    free(portable);
    if (is_decoded)
        return out;
    free(out);
    return NULL;
}
