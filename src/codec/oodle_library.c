#include "codec/oodle_library.h"

#include <dlfcn.h>

#define OODLE_SYMBOL "OodleLZ_Decompress"
#define OOZ_SYMBOL "Ooz_Decompress"

enum {
    GUARD_AGAINST_DAMAGE = 1,
    CHECK_CHECKSUMS = 1,
    ALL_PHASES = 3,
};

/* After the output: three switches, then a dictionary, a callback and scratch memory, unused. */
typedef int64_t oodle_decompress(const void *, int64_t, void *, int64_t, int, int, int, void *,
                                 int64_t, void *, void *, void *, int64_t, int);
typedef int ooz_decompress(const void *, int, void *, int64_t, int, int, int, void *, int64_t,
                           void *, void *, void *, int64_t, int);

bool oodle_library_open(struct oodle_library *library, const char *path, struct error *error)
{
    /* It may have left handlers with the process, so it is never unmapped. */
    library->handle = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library->handle) {
        const char *cause = dlerror();
        if (bytes_start_with(bytes_of_string(cause), path))
            cause += strlen(path) + strspn(cause + strlen(path), ": ");
        return format_error(error, NO_OFFSET, "it does not load as a library for Linux: %s", cause);
    }
    library->decompress = dlsym(library->handle, OODLE_SYMBOL);
    library->is_ooz = !library->decompress;
    if (library->is_ooz)
        library->decompress = dlsym(library->handle, OOZ_SYMBOL);
    return library->decompress ||
           format_error(error, NO_OFFSET, "it has neither " OODLE_SYMBOL " nor " OOZ_SYMBOL);
}

void oodle_library_close(struct oodle_library *library)
{
    if (library->handle)
        dlclose(library->handle);
}

bool oodle_library_decode(const struct oodle_library *library, struct bytes stream, uint8_t *out,
                          size_t size, struct error *error)
{
    union {
        void *symbol;
        oodle_decompress *oodle;
        ooz_decompress *ooz;
    } function = {library->decompress};
    int64_t result =
        library->is_ooz
            ? function.ooz(stream.data, (int)stream.size, out, (int64_t)size, GUARD_AGAINST_DAMAGE,
                           CHECK_CHECKSUMS, 0, NULL, 0, NULL, NULL, NULL, 0, ALL_PHASES)
            : function.oodle(stream.data, (int64_t)stream.size, out, (int64_t)size,
                             GUARD_AGAINST_DAMAGE, CHECK_CHECKSUMS, 0, NULL, 0, NULL, NULL, NULL, 0,
                             ALL_PHASES);
    return result == (int64_t)size ||
           format_error(error, 0, "the oodle= library does not decompress it to its %zu bytes",
                        size);
}
