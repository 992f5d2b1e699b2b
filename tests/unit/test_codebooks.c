#include <limits.h>
#include <zlib.h>

#include "unit.h"
#include "wwise/codebooks.h"

/* Over each book of Wwise's library and its count of odd bits. A corpus test works it out. */
#define LIBRARY_CHECKSUM 0xEC4D95BEU

enum {
    BOOK_COUNT = 598,
};

START_TEST(the_derived_books_are_those_of_wwise)
{
    struct error error = {0};
    oggpack_buffer book;
    uLong checksum = 0;
    ck_assert(libvorbis_load(&error));
    libvorbis.oggpack_writeinit(&book);
    for (unsigned number = 0; number < BOOK_COUNT; number++) {
        libvorbis.oggpack_reset(&book);
        ck_assert(codebook_write(number, &book, &error));
        uint8_t odd_bits = (uint8_t)(libvorbis.oggpack_bits(&book) % CHAR_BIT);
        checksum = crc32_z(checksum, libvorbis.oggpack_get_buffer(&book),
                           (size_t)libvorbis.oggpack_bytes(&book));
        checksum = crc32_z(checksum, &odd_bits, 1);
    }
    ck_assert_uint_eq(checksum, LIBRARY_CHECKSUM);
    ck_assert(!codebook_write(BOOK_COUNT, &book, &error));
    libvorbis.oggpack_writeclear(&book);
}
END_TEST

UNIT_SUITE("codebooks", the_derived_books_are_those_of_wwise)
