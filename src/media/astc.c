/*
 * A context of astcenc serves one block size and one thread at a time. Making one costs as much as
 * decoding a small picture, so those that were used last are kept.
 */
#include "media/astc.h"

#include <stdalign.h>
#include <string.h>

#include "base/dynamic_library.h"

/* The library's header is for C++ only. These are the parts of it that libastcenc.so.3d needs. */
enum {
    ASTCENC_SUCCESS = 0,
    ASTCENC_OUT_OF_MEMORY = 1,
    ASTCENC_PROFILE_SRGB = 0,
    ASTCENC_PROFILE_LINEAR = 1,
    ASTCENC_DECOMPRESS_ONLY = 1 << 4,
    ASTCENC_TYPE_U8 = 0,
    ASTCENC_CONFIG_ROOM = 512,
};

struct astcenc_context;

struct astcenc_config {
    alignas(max_align_t) uint8_t opaque[ASTCENC_CONFIG_ROOM];
};

struct astcenc_image {
    unsigned width, height, depth;
    int type;
    uint8_t **slices;
};

int astcenc_config_init(int profile, unsigned block_width, unsigned block_height,
                        unsigned block_depth, float quality, unsigned flags,
                        struct astcenc_config *config);
int astcenc_context_alloc(const struct astcenc_config *config, unsigned threads,
                          struct astcenc_context **context);
int astcenc_decompress_image(struct astcenc_context *context, const uint8_t *blocks, size_t size,
                             struct astcenc_image *image, const int swizzle[RGBA_SIZE],
                             unsigned thread);
void astcenc_context_free(struct astcenc_context *context);
const char *astcenc_get_error_string(int status);

#define FUNCTIONS(X)            \
    X(astcenc_config_init)      \
    X(astcenc_context_alloc)    \
    X(astcenc_decompress_image) \
    X(astcenc_context_free)     \
    X(astcenc_get_error_string)

static struct {
    FUNCTIONS(DYNAMIC_POINTER)
} api;
static struct dynamic_library library = DYNAMIC_LIBRARY("libastcenc.so.3d", FUNCTIONS, api);

enum {
    MAX_IDLE_DECODERS = 8,
};

struct astc_decoder {
    enum pixel_format format;
    bool is_srgb;
    struct astcenc_context *context;
};

static struct {
    pthread_mutex_t lock;
    struct astc_decoder decoders[MAX_IDLE_DECODERS]; /* the oldest first */
    size_t count;
} idle = {PTHREAD_MUTEX_INITIALIZER};

/* Needs the lock. */
static struct astcenc_context *remove_idle(size_t position)
{
    struct astc_decoder *decoder = &idle.decoders[position];
    struct astcenc_context *context = decoder->context;
    memmove(decoder, decoder + 1, (--idle.count - position) * sizeof *decoder);
    return context;
}

static bool take_idle(struct astc_decoder *wanted)
{
    pthread_mutex_lock(&idle.lock);
    for (size_t i = idle.count; i > 0 && !wanted->context; i--) {
        const struct astc_decoder *decoder = &idle.decoders[i - 1];
        if (decoder->format == wanted->format && decoder->is_srgb == wanted->is_srgb)
            wanted->context = remove_idle(i - 1);
    }
    pthread_mutex_unlock(&idle.lock);
    return wanted->context != NULL;
}

static void keep_idle(const struct astc_decoder *decoder)
{
    pthread_mutex_lock(&idle.lock);
    struct astcenc_context *oldest = idle.count == MAX_IDLE_DECODERS ? remove_idle(0) : NULL;
    idle.decoders[idle.count++] = *decoder;
    pthread_mutex_unlock(&idle.lock);
    if (oldest)
        api.astcenc_context_free(oldest);
}

static bool check_status(int status, struct error *error)
{
    if (status == ASTCENC_OUT_OF_MEMORY)
        return error_no_memory(error);
    return status == ASTCENC_SUCCESS || format_error(error, NO_OFFSET, "astcenc failed: %s",
                                                     api.astcenc_get_error_string(status));
}

static bool make_context(struct astc_decoder *decoder, struct error *error)
{
    if (!dynamic_library_load(&library, error))
        return false;
    const struct pixel_layout *layout = pixel_layout_of(decoder->format);
    struct astcenc_config config = {0};
    int profile = decoder->is_srgb ? ASTCENC_PROFILE_SRGB : ASTCENC_PROFILE_LINEAR;
    int status = api.astcenc_config_init(profile, layout->element_width, layout->element_height, 1,
                                         0, ASTCENC_DECOMPRESS_ONLY, &config);
    return check_status(status, error) &&
           check_status(api.astcenc_context_alloc(&config, 1, &decoder->context), error);
}

bool astc_decode(enum pixel_format format, bool is_srgb, const uint8_t *stored, size_t count,
                 uint8_t *rgba, struct error *error)
{
    static const int unchanged[RGBA_SIZE] = {RED, GREEN, BLUE, ALPHA};
    struct astc_decoder decoder = {format, is_srgb};
    if (!take_idle(&decoder) && !make_context(&decoder, error))
        return false;
    const struct pixel_layout *layout = pixel_layout_of(format);
    struct astcenc_image image = {(unsigned)count * layout->element_width, layout->element_height,
                                  1, ASTCENC_TYPE_U8, &rgba};
    int status = api.astcenc_decompress_image(decoder.context, stored, count * layout->element_size,
                                              &image, unchanged, 0);
    keep_idle(&decoder);
    return check_status(status, error);
}
