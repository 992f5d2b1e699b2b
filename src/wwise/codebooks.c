#include "wwise/codebooks.h"

#include <limits.h>
#include <zlib.h>

#include "base/bytes.h"
#include "base/memory.h"

enum {
    MAX_RUNS = 5,
    MAX_BOOKS = 64, /* in one setup header */
    PACKET_SIGNATURE_SIZE = 7,
    COPY_STEP = 16,
};

/* The books from number `first` on are those of a setup header from `position` on. */
struct run {
    uint16_t first;
    uint8_t count, position;
};

/* What to ask the encoder for, and the CRC-32 of the setup header that libvorbis 1.3.7 gives. */
static const struct setting {
    int channels, rate;
    float quality;
    int bitrate; /* in place of the quality, unless it is 0 */
    uint32_t checksum;
    struct run runs[MAX_RUNS];
} settings[] = {
    {1, 11025, -0.05F, 0, 0x097243DE, {{140, 10, 6}, {150, 1, 5}}},
    {1, 11025, 0.05F, 0, 0xE258E714, {{151, 13, 6}, {164, 1, 5}}},
    {1, 22050, -0.05F, 0, 0xFECDD6AC, {{97, 10, 25}, {107, 1, 24}}},
    {1, 22050, 0.05F, 0, 0xB0E59C2F, {{108, 1, 34}, {109, 13, 21}, {122, 1, 20}}},
    {1, 22050, 0.55F, 0, 0x16AE6E02, {{123, 1, 36}, {124, 15, 21}, {139, 1, 20}}},
    {1, 44100, -0.05F, 0, 0x80BE28DB, {{304, 1, 31}, {305, 10, 21}, {315, 1, 20}}},
    {1, 44100, 0.05F, 0, 0xCADA6A40, {{165, 1, 31}, {166, 10, 21}, {176, 1, 20}}},
    {1, 44100, 0.15F, 0, 0x08474B3B, {{177, 1, 31}, {178, 10, 21}, {188, 1, 20}}},
    {1, 44100, 0.25F, 0, 0xB720B682, {{189, 1, 34}, {190, 10, 24}, {200, 1, 23}}},
    {1, 44100, 0.35F, 0, 0x41E240A0, {{201, 1, 34}, {202, 10, 24}, {212, 1, 23}}},
    {1, 44100, 0.45F, 0, 0x7D121031, {{213, 1, 38}, {214, 10, 28}, {224, 1, 27}}},
    {1, 44100, 0.55F, 0, 0xD6E0BBD4, {{225, 1, 41}, {226, 13, 28}, {239, 1, 27}}},
    {1, 44100, 0.65F, 0, 0x571C7954, {{240, 1, 41}, {241, 13, 28}, {254, 1, 27}}},
    {1, 44100, 0.75F, 0, 0xC55EFA16, {{255, 1, 41}, {256, 13, 28}, {269, 1, 27}}},
    {1, 44100, 0.85F, 0, 0x56E8AD09, {{270, 1, 43}, {271, 16, 27}}},
    {1, 44100, 0.95F, 0, 0xB62AD8DF, {{287, 1, 43}, {288, 16, 27}}},
    {2, 11025, -0.05F, 0, 0xDCD842BC, {{92, 5, 0}, {360, 12, 6}, {372, 1, 5}}},
    {2, 11025, 0.05F, 0, 0x3C2DEAE7, {{373, 12, 6}, {385, 1, 5}}},
    {2, 22050, -0.05F, 0, 0x55A0602B, {{8, 12, 3}, {316, 12, 25}, {328, 1, 24}}},
    {2,
     22050,
     0.05F,
     0,
     0x4B792BAD,
     {{0, 6, 2}, {6, 2, 0}, {329, 1, 33}, {330, 12, 21}, {342, 1, 20}}},
    {2, 22050, 0.55F, 0, 0x0A8FF6FE, {{343, 1, 36}, {344, 15, 21}, {359, 1, 20}}},
    {2,
     44100,
     -0.05F,
     0,
     0x3DE57057,
     {{25, 5, 0}, {77, 15, 5}, {570, 1, 33}, {571, 12, 21}, {583, 1, 20}}},
    {2, 44100, 0.05F, 0, 0x76C75260, {{20, 5, 0}, {514, 1, 33}, {515, 12, 21}, {527, 1, 20}}},
    {2, 44100, 0.15F, 0, 0x203C9FA1, {{542, 1, 33}, {543, 12, 21}, {555, 1, 20}}},
    {2, 44100, 0.25F, 0, 0x82D3098A, {{30, 8, 0}, {386, 1, 37}, {387, 13, 24}, {400, 1, 23}}},
    {2, 44100, 0.35F, 0, 0x3660A305, {{401, 1, 37}, {402, 13, 24}, {415, 1, 23}}},
    {2, 44100, 0.45F, 0, 0x6D1CDF90, {{38, 12, 0}, {416, 1, 41}, {417, 13, 28}, {430, 1, 27}}},
    {2, 44100, 0.55F, 0, 0x20591E7A, {{50, 27, 0}, {431, 1, 41}, {432, 13, 28}, {445, 1, 27}}},
    {2, 44100, 0.65F, 0, 0xBE82E3B1, {{446, 1, 43}, {447, 15, 28}, {462, 1, 27}}},
    {2, 44100, 0.75F, 0, 0xA4F666FC, {{463, 1, 43}, {464, 15, 28}, {479, 1, 27}}},
    {2, 44100, 0.85F, 0, 0x69EF6302, {{480, 1, 43}, {481, 15, 28}, {496, 1, 27}}},
    {2, 44100, 0.95F, 0, 0x6D39BF3E, {{497, 1, 43}, {498, 15, 28}, {513, 1, 27}}},
    {2, 44100, 0, 48000, 0xADC90549, {{584, 1, 33}, {585, 12, 21}, {597, 1, 20}}},
    {2, 44100, 0, 64000, 0x79E4E314, {{528, 1, 33}, {529, 12, 21}, {541, 1, 20}}},
    {2, 44100, 0, 80000, 0x01458D22, {{556, 1, 33}, {557, 12, 21}, {569, 1, 20}}},
};

/* For each setting. One takes 5 ms to make, so it is made when first needed, and kept. */
static struct setup {
    uint8_t *bytes;
    int size;
    long starts[MAX_BOOKS + 1]; /* of each book, in bits */
} setups[COUNT_OF(settings)];

static pthread_mutex_t setups_lock = PTHREAD_MUTEX_INITIALIZER;

/* The greatest number whose power of `dimensions` is at most `entries`. */
static unsigned lookup_size(unsigned entries, unsigned dimensions)
{
    for (unsigned size = 1;; size++) {
        uint64_t power = 1;
        for (unsigned i = 0; i < dimensions && power <= entries; i++)
            power *= size + 1;
        if (power > entries)
            return size;
    }
}

/* The widths are those of section 3.2.1 of the specification. The checksum vouches for the rest. */
static void skip_book(oggpack_buffer *in)
{
    libvorbis.oggpack_adv(in, 24);
    unsigned dimensions = bits_read(in, 16);
    unsigned entries = bits_read(in, 24);
    bool is_ordered = bits_read(in, 1);
    bool is_sparse = bits_read(in, is_ordered ? 5 : 1) && !is_ordered;
    for (unsigned left = entries; left > 0;) {
        if (!is_ordered && (!is_sparse || bits_read(in, 1)))
            libvorbis.oggpack_adv(in, 5);
        left -= is_ordered ? bits_read(in, bits_in(left)) : 1;
    }
    if (bits_read(in, 4) == 0)
        return;
    libvorbis.oggpack_adv(in, 2 * 32);
    unsigned width = bits_read(in, 4) + 1;
    libvorbis.oggpack_adv(in, (int)(1 + lookup_size(entries, dimensions) * width));
}

static bool keep_setup(const ogg_packet *packet, struct setup *setup, struct error *error)
{
    setup->size = (int)packet->bytes;
    setup->bytes = memory_zeroed_or_error(1, (size_t)setup->size, error);
    if (!setup->bytes)
        return false;
    memcpy(setup->bytes, packet->packet, (size_t)setup->size);
    oggpack_buffer in;
    libvorbis.oggpack_readinit(&in, setup->bytes, setup->size);
    libvorbis.oggpack_adv(&in, PACKET_SIGNATURE_SIZE * CHAR_BIT);
    unsigned count = bits_read(&in, 8) + 1;
    setup->starts[0] = libvorbis.oggpack_bits(&in);
    for (unsigned i = 1; i <= MIN(count, MAX_BOOKS); i++) {
        skip_book(&in);
        setup->starts[i] = libvorbis.oggpack_bits(&in);
    }
    return true;
}

static int start_encoder(vorbis_info *info, const struct setting *setting)
{
    long bitrate = setting->bitrate;
    return bitrate != 0 ? libvorbis.vorbis_encode_init(info, setting->channels, setting->rate,
                                                       bitrate, bitrate, bitrate)
                        : libvorbis.vorbis_encode_init_vbr(info, setting->channels, setting->rate,
                                                           setting->quality);
}

static bool make_setup(const struct setting *setting, struct setup *setup, struct error *error)
{
    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state encoder = {0};
    ogg_packet headers[3];
    libvorbis.vorbis_info_init(&info);
    libvorbis.vorbis_comment_init(&comment);
    bool is_expected = start_encoder(&info, setting) == 0 &&
                       libvorbis.vorbis_analysis_init(&encoder, &info) == 0 &&
                       libvorbis.vorbis_analysis_headerout(&encoder, &comment, headers, headers + 1,
                                                           headers + 2) == 0 &&
                       crc32_z(0, headers[2].packet, (size_t)headers[2].bytes) == setting->checksum;
    bool is_made = is_expected && keep_setup(&headers[2], setup, error);
    libvorbis.vorbis_dsp_clear(&encoder);
    libvorbis.vorbis_comment_clear(&comment);
    libvorbis.vorbis_info_clear(&info);
    if (!is_expected) {
        format_error(error, NO_OFFSET, "this libvorbisenc has other codebooks than Wwise");
        error_remedy(error, "use libvorbis 1.3.7");
    }
    return is_made;
}

static bool copy_book(size_t setting, unsigned position, oggpack_buffer *out, struct error *error)
{
    struct setup *setup = &setups[setting];
    pthread_mutex_lock(&setups_lock);
    bool is_made = setup->bytes || make_setup(&settings[setting], setup, error);
    pthread_mutex_unlock(&setups_lock);
    if (!is_made)
        return false;
    oggpack_buffer in;
    libvorbis.oggpack_readinit(&in, setup->bytes, setup->size);
    libvorbis.oggpack_adv(&in, (int)setup->starts[position]);
    for (long left = setup->starts[position + 1] - setup->starts[position]; left > 0;
         left -= COPY_STEP)
        bits_copy(&in, out, (unsigned)MIN(left, COPY_STEP));
    return true;
}

bool codebook_write(unsigned number, oggpack_buffer *out, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        for (const struct run *run = settings[i].runs; run < settings[i].runs + MAX_RUNS; run++) {
            if (number >= run->first && number - run->first < run->count)
                return copy_book(i, run->position + number - run->first, out, error);
        }
    }
    return format_error(error, NO_OFFSET, "Wwise has no codebook %u", number);
}
