/* Oodle streams. Stored ones are read here; the rest need the user's own library. */
#ifndef DECIMA_ARCHIVES_OODLE_H
#define DECIMA_ARCHIVES_OODLE_H

#include "stream/blocks.h"

enum {
    OODLE_HEADER_SIZE = 2,
};

struct oodle {
    void *library;
    void *decompress;
    bool is_ooz;
    struct error fault; /* why compressed streams cannot be read */
};

/* `path` may be NULL. A failure is left in `oodle->fault`. */
void oodle_open(struct oodle *oodle, const char *path);
void oodle_close(struct oodle *oodle);

/* Whether a stream that starts with `header` is its bytes as they are. */
bool oodle_is_stored(const uint8_t header[OODLE_HEADER_SIZE], const struct block *block);

/* `out` takes the block and BLOCK_SLACK more. Safe from any thread. */
bool oodle_decode(const struct oodle *oodle, const uint8_t *stored, const struct block *block,
                  uint8_t *out, struct error *error);

#endif
