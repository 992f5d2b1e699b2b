/* The user's own Oodle or ooz library (`-o oodle=`), for codecs that codec/oodle.h lacks. */
#ifndef CODEC_OODLE_LIBRARY_H
#define CODEC_OODLE_LIBRARY_H

#include "base/bytes.h"
#include "base/error.h"

/* Starts zeroed. */
struct oodle_library {
    void *handle;
    void *decompress; /* NULL unless it has loaded */
    bool is_ooz;
};

/* Close it also after a failure. */
bool oodle_library_open(struct oodle_library *library, const char *path, struct error *error);
void oodle_library_close(struct oodle_library *library);

/* As oodle_decode, but only as safe as the library is. */
bool oodle_library_decode(const struct oodle_library *library, struct bytes stream, uint8_t *out,
                          size_t size, struct error *error);

#endif
