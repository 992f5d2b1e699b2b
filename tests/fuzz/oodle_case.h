/* A case for the Oodle decoder: its decoded size as a little-endian u32, and then the stream. */
#ifndef TESTS_FUZZ_OODLE_CASE_H
#define TESTS_FUZZ_OODLE_CASE_H

#include "base/bytes.h"
#include "base/error.h"

/*
 * Decodes it with and without vector instructions, in buffers of the least size allowed, and aborts
 * if the two disagree. Gives the output, to be freed; or NULL. The size is cut to `max_size`.
 */
uint8_t *oodle_case_run(struct bytes test, size_t max_size, size_t *size, struct error *error);

#endif
