#include "decima/archives/oodle.h"

#include <dlfcn.h>
#include <inttypes.h>

#define OODLE_SYMBOL "OodleLZ_Decompress"
#define OOZ_SYMBOL "Ooz_Decompress"
#define REMEDY "mount with -o oodle=FILE, naming your own Oodle or ooz library for Linux"

enum {
    SIGNATURE_MASK = 0x3F,
    SIGNATURE = 0x0C,
    FLAG_STORED = 0x40,
    GUARD_AGAINST_DAMAGE = 1,
    CHECK_CHECKSUMS = 1,
    ALL_PHASES = 3,
};

/* After the output: three switches, then a dictionary, a callback and scratch memory, unused. */
typedef int64_t oodle_decompress(const void *, int64_t, void *, int64_t, int, int, int, void *,
                                 int64_t, void *, void *, void *, int64_t, int);
typedef int ooz_decompress(const void *, int, void *, int64_t, int, int, int, void *, int64_t,
                           void *, void *, void *, int64_t, int);

static bool load(struct oodle *oodle, const char *path)
{
    if (!path)
        return error_damage(&oodle->fault, NO_OFFSET, "no Oodle library was given");
    /* It stays loaded, since packs come and go with the cache. */
    oodle->library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!oodle->library)
        return error_damage(&oodle->fault, NO_OFFSET, "the library does not load: %s", dlerror());
    oodle->decompress = dlsym(oodle->library, OODLE_SYMBOL);
    oodle->is_ooz = !oodle->decompress;
    if (oodle->is_ooz)
        oodle->decompress = dlsym(oodle->library, OOZ_SYMBOL);
    return oodle->decompress ||
           error_damage(&oodle->fault, NO_OFFSET, "%s has neither " OODLE_SYMBOL " nor " OOZ_SYMBOL,
                        path);
}

void oodle_open(struct oodle *oodle, const char *path)
{
    *oodle = (struct oodle){0};
    if (load(oodle, path))
        return;
    error_prefix(&oodle->fault, "chunks are compressed with Oodle, and ");
    error_remedy(&oodle->fault, REMEDY);
}

void oodle_close(struct oodle *oodle)
{
    if (oodle->library)
        dlclose(oodle->library);
}

bool oodle_is_stored(const uint8_t header[OODLE_HEADER_SIZE], const struct block *block)
{
    return block->stored_size == (uint64_t)block->size + OODLE_HEADER_SIZE &&
           (header[0] & (SIGNATURE_MASK | FLAG_STORED)) == (SIGNATURE | FLAG_STORED);
}

static int64_t call_library(const struct oodle *oodle, const uint8_t *stored,
                            const struct block *block, uint8_t *out)
{
    union {
        void *symbol;
        oodle_decompress *oodle;
        ooz_decompress *ooz;
    } function = {oodle->decompress};
    if (oodle->is_ooz)
        return function.ooz(stored, (int)block->stored_size, out, block->size, GUARD_AGAINST_DAMAGE,
                            CHECK_CHECKSUMS, 0, NULL, 0, NULL, NULL, NULL, 0, ALL_PHASES);
    return function.oodle(stored, block->stored_size, out, block->size, GUARD_AGAINST_DAMAGE,
                          CHECK_CHECKSUMS, 0, NULL, 0, NULL, NULL, NULL, 0, ALL_PHASES);
}

bool oodle_decode(const struct oodle *oodle, const uint8_t *stored, const struct block *block,
                  uint8_t *out, struct error *error)
{
    if (block->stored_size < OODLE_HEADER_SIZE ||
        (!oodle->decompress && (stored[0] & SIGNATURE_MASK) != SIGNATURE))
        return error_damage(error, block->stored_offset, "a chunk is not an Oodle stream");
    if (oodle_is_stored(stored, block)) {
        memcpy(out, stored + OODLE_HEADER_SIZE, block->size);
        return true;
    }
    if (!oodle->decompress)
        return error_copy(error, &oodle->fault);
    return call_library(oodle, stored, block, out) == block->size ||
           error_damage(error, block->stored_offset,
                        "the Oodle library does not decompress a chunk to its %" PRIu32 " bytes",
                        block->size);
}
