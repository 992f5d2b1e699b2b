#include "base/murmur3.h"
#include "unit.h"

static const char *digest_of(struct bytes input)
{
    struct murmur3_digest digest = murmur3(input);
    return unit_hex(bytes_of(digest.bytes, sizeof digest.bytes));
}

START_TEST(known_digests)
{
    uint8_t counting[31];
    for (size_t i = 0; i < sizeof counting; i++)
        counting[i] = (uint8_t)i;
    ck_assert_str_eq(digest_of(bytes_of("", 0)), "23851bfa7da72af0b9cb11da106601d1");
    ck_assert_str_eq(digest_of(bytes_of_string("hello")), "086faf60c9b3b8c47abcefb075b83423");
    ck_assert_str_eq(digest_of(bytes_of_string("patch")), "59b95a781c9170b0d13773766e27ad90");
    ck_assert_str_eq(digest_of(bytes_of("RTTIBin<2.12> \3\0", 16)),
                     "69d317432aae256cb1971778124ff954");
    ck_assert_str_eq(digest_of(bytes_of(counting, sizeof counting)),
                     "88c822c826e0c45feb92aac7c5043334");
}
END_TEST

START_TEST(pieces_give_the_digest_of_the_whole)
{
    uint8_t input[100];
    for (size_t i = 0; i < sizeof input; i++)
        input[i] = (uint8_t)(i * 37);
    struct murmur3_digest whole = murmur3(bytes_of(input, sizeof input));
    for (size_t step = 1; step < sizeof input; step++) {
        struct murmur3 state = murmur3_start();
        for (size_t done = 0; done < sizeof input; done += step)
            murmur3_add(&state, bytes_of(input + done, MIN(step, sizeof input - done)));
        struct murmur3_digest pieced = murmur3_finish(&state);
        ck_assert_mem_eq(pieced.bytes, whole.bytes, sizeof whole.bytes);
    }
}
END_TEST

UNIT_SUITE("murmur3", known_digests, pieces_give_the_digest_of_the_whole)
