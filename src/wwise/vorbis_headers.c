/* The widths of the fields are those of section 4.2 of the Vorbis I specification. */
#include "wwise/vorbis_headers.h"

#include <limits.h>

#include "base/memory.h"
#include "wwise/codebooks.h"

enum {
    IDENTIFICATION = 1,
    COMMENTS = 3,
    SETUP = 5,
    MAX_PARTITIONS = 32,
    MAX_CLASSES = 16,
};

static void begin_header(oggpack_buffer *out, unsigned type)
{
    libvorbis.oggpack_reset(out);
    bits_write(out, type, CHAR_BIT);
    for (const char *letter = "vorbis"; *letter != '\0'; letter++)
        bits_write(out, (unsigned)*letter, CHAR_BIT);
}

static bool end_header(oggpack_buffer *out, vorbis_info *info, vorbis_comment *comment)
{
    bits_write(out, 1, 1);
    ogg_packet packet = {libvorbis.oggpack_get_buffer(out), libvorbis.oggpack_bytes(out),
                         .b_o_s = info->rate == 0};
    return packet.packet && libvorbis.vorbis_synthesis_headerin(info, comment, &packet) == 0;
}

static void write_identification(const struct wem *wem, oggpack_buffer *out)
{
    begin_header(out, IDENTIFICATION);
    bits_write(out, 0, 32);
    bits_write(out, wem->channels, 8);
    bits_write(out, wem->rate, 32);
    for (int bitrate = 0; bitrate < 3; bitrate++)
        bits_write(out, 0, 32);
    bits_write(out, wem->format[VORBIS_BLOCK_LOGARITHMS], 4);
    bits_write(out, wem->format[VORBIS_BLOCK_LOGARITHMS + 1], 4);
}

static void write_comments(oggpack_buffer *out)
{
    begin_header(out, COMMENTS);
    bits_write(out, 0, 32);
    bits_write(out, 0, 32);
}

static void copy_fields(oggpack_buffer *in, oggpack_buffer *out, unsigned count, unsigned width)
{
    for (; count > 0; count--)
        bits_copy(in, out, width);
}

static void copy_floor(oggpack_buffer *in, oggpack_buffer *out)
{
    unsigned classes[MAX_PARTITIONS] = {0};
    unsigned dimensions[MAX_CLASSES] = {0};
    unsigned class_count = 0;
    bits_write(out, 1, 16);
    unsigned partition_count = bits_copy(in, out, 5);
    for (unsigned i = 0; i < partition_count; i++) {
        classes[i] = bits_copy(in, out, 4);
        class_count = MAX(class_count, classes[i] + 1);
    }
    for (unsigned i = 0; i < class_count; i++) {
        dimensions[i] = bits_copy(in, out, 3) + 1;
        unsigned subclass_bits = bits_copy(in, out, 2);
        copy_fields(in, out, (subclass_bits > 0) + (1U << subclass_bits), 8);
    }
    bits_copy(in, out, 2);
    unsigned range_bits = bits_copy(in, out, 4);
    for (unsigned i = 0; i < partition_count; i++)
        copy_fields(in, out, dimensions[classes[i]], range_bits);
}

static void copy_residue(oggpack_buffer *in, oggpack_buffer *out)
{
    bits_write(out, bits_read(in, 2), 16);
    copy_fields(in, out, 3, 24);
    unsigned classification_count = bits_copy(in, out, 6) + 1;
    bits_copy(in, out, 8);
    int book_count = 0;
    for (unsigned i = 0; i < classification_count; i++) {
        book_count += __builtin_popcount(bits_copy(in, out, 3));
        if (bits_copy(in, out, 1))
            book_count += __builtin_popcount(bits_copy(in, out, 5));
    }
    copy_fields(in, out, (unsigned)book_count, 8);
}

static void copy_mapping(oggpack_buffer *in, oggpack_buffer *out, unsigned channels)
{
    bits_write(out, 0, 16);
    unsigned submap_count = bits_copy(in, out, 1) ? bits_copy(in, out, 4) + 1 : 1;
    if (bits_copy(in, out, 1))
        copy_fields(in, out, 2 * (bits_copy(in, out, 8) + 1), bits_in(channels - 1));
    bits_copy(in, out, 2);
    copy_fields(in, out, submap_count > 1 ? channels : 0, 4);
    copy_fields(in, out, 3 * submap_count, 8);
}

static bool write_setup(const struct wem *wem, oggpack_buffer *in, oggpack_buffer *out,
                        struct vorbis_modes *modes, struct error *error)
{
    begin_header(out, SETUP);
    for (unsigned left = bits_copy(in, out, 8) + 1; left > 0; left--) {
        if (!codebook_write(bits_read(in, 10), out, error))
            return false;
    }
    bits_write(out, 0, 6 + 16); /* one time transform */
    for (unsigned left = bits_copy(in, out, 6) + 1; left > 0; left--)
        copy_floor(in, out);
    for (unsigned left = bits_copy(in, out, 6) + 1; left > 0; left--)
        copy_residue(in, out);
    for (unsigned left = bits_copy(in, out, 6) + 1; left > 0; left--)
        copy_mapping(in, out, wem->channels);
    *modes = (struct vorbis_modes){bits_copy(in, out, 6) + 1};
    for (unsigned i = 0; i < modes->count; i++) {
        modes->long_bits |= (uint64_t)bits_copy(in, out, 1) << i;
        bits_write(out, 0, 32);
        bits_copy(in, out, 8);
    }
    return true;
}

bool vorbis_headers_read(const struct wem *wem, struct bytes setup, vorbis_info *info,
                         struct vorbis_modes *modes, struct error *error)
{
    oggpack_buffer in;
    oggpack_buffer out;
    vorbis_comment comment;
    libvorbis.oggpack_readinit(&in, (unsigned char *)setup.data, (int)setup.size);
    libvorbis.oggpack_writeinit(&out);
    libvorbis.vorbis_comment_init(&comment);
    write_identification(wem, &out);
    bool is_read = end_header(&out, info, &comment);
    write_comments(&out);
    is_read = is_read && end_header(&out, info, &comment) &&
              write_setup(wem, &in, &out, modes, error) &&
              libvorbis.oggpack_bytes(&in) == (long)setup.size && end_header(&out, info, &comment);
    libvorbis.vorbis_comment_clear(&comment);
    libvorbis.oggpack_writeclear(&out);
    return is_read ||
           format_error(error, NO_OFFSET, "its Vorbis setup is damaged, or from before 2012");
}
