/*
 * Wwise's Vorbis is Vorbis I without the Ogg layer, two of the three headers, the codebooks and
 * some constant bits. This puts the headers back. Its format chunk has at 40 the u32 offsets in the
 * data of the setup packet and of the first audio packet, and at 64 the two u8 logarithms of the
 * block sizes. Each packet is after its u16 size.
 */
#ifndef WWISE_VORBIS_HEADERS_H
#define WWISE_VORBIS_HEADERS_H

#include "wwise/libvorbis.h"
#include "wwise/wem.h"

enum {
    VORBIS_SETUP_OFFSET = 40,
    VORBIS_AUDIO_OFFSET = 44,
    VORBIS_BLOCK_LOGARITHMS = 64,
};

struct vorbis_modes {
    unsigned count;
    uint64_t long_bits; /* one for each mode that has the long block */
};

/* Gives `info`, which is initialised, all three headers. `setup` is the stored packet. */
bool vorbis_headers_read(const struct wem *wem, struct bytes setup, vorbis_info *info,
                         struct vorbis_modes *modes, struct error *error);

#endif
