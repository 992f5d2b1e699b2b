/* libvorbisenc and, through it, libvorbis and libogg. They are loaded when first needed. */
#ifndef WWISE_LIBVORBIS_H
#define WWISE_LIBVORBIS_H

#include <vorbis/vorbisenc.h>

#include "base/dynamic_library.h"

/* clang-format off */
#define LIBVORBIS_FUNCTIONS(X)                                                                  \
    X(vorbis_info_init) X(vorbis_info_clear) X(vorbis_comment_init) X(vorbis_comment_clear)     \
    X(vorbis_encode_init) X(vorbis_encode_init_vbr) X(vorbis_analysis_init)                     \
    X(vorbis_analysis_headerout) X(vorbis_dsp_clear) X(vorbis_block_init) X(vorbis_block_clear) \
    X(vorbis_synthesis_headerin) X(vorbis_synthesis_init) X(vorbis_synthesis)                   \
    X(vorbis_synthesis_blockin) X(vorbis_synthesis_pcmout) X(vorbis_synthesis_read)             \
    X(oggpack_readinit) X(oggpack_read) X(oggpack_adv) X(oggpack_bits) X(oggpack_bytes)         \
    X(oggpack_writeinit) X(oggpack_write) X(oggpack_reset) X(oggpack_writeclear)                \
    X(oggpack_get_buffer)
/* clang-format on */

/* Usable once libvorbis_load has succeeded. */
extern struct libvorbis {
    LIBVORBIS_FUNCTIONS(DYNAMIC_POINTER)
} libvorbis;

bool libvorbis_load(struct error *error);

/* The next `width` bits, or 0 after the end. */
static inline unsigned bits_read(oggpack_buffer *in, unsigned width)
{
    long value = libvorbis.oggpack_read(in, (int)width);
    return value < 0 ? 0 : (unsigned)value;
}

static inline void bits_write(oggpack_buffer *out, unsigned value, unsigned width)
{
    libvorbis.oggpack_write(out, value, (int)width);
}

/* Returns them too. */
static inline unsigned bits_copy(oggpack_buffer *in, oggpack_buffer *out, unsigned width)
{
    unsigned value = bits_read(in, width);
    bits_write(out, value, width);
    return value;
}

/* The specification's ilog. */
static inline unsigned bits_in(unsigned value)
{
    return value == 0 ? 0 : 32 - (unsigned)__builtin_clz(value);
}

#endif
