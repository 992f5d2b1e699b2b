#include "decima/types/engine_sort.h"
#include "unit.h"

/* Keys are characters. Gives the original positions, as digits, in their new order. */
static const char *order_of(const char *keys, enum sort_variant variant)
{
    static const char positions[] = "0123456789";
    static char order[sizeof positions];
    struct sort_item items[sizeof positions];
    size_t count = strlen(keys);
    for (size_t i = 0; i < count; i++)
        items[i] = (struct sort_item){(uint32_t)keys[i], &positions[i]};
    engine_sort(items, count, variant);
    for (size_t i = 0; i < count; i++)
        order[i] = *(const char *)items[i].value;
    order[count] = '\0';
    return order;
}

START_TEST(vectors_of_rttibin_2_12)
{
    ck_assert_str_eq(order_of("00000", SORT_SWAPS_FIRST), "20413");
    ck_assert_str_eq(order_of("0000000000", SORT_SWAPS_FIRST), "6078913425");
    ck_assert_str_eq(order_of("800G04", SORT_SWAPS_FIRST), "421503");
}
END_TEST

START_TEST(vectors_of_rtti_binary_version_2)
{
    ck_assert_str_eq(order_of("", SORT_SWAPS_LAST), "");
    ck_assert_str_eq(order_of("00", SORT_SWAPS_LAST), "01");
    ck_assert_str_eq(order_of("000", SORT_SWAPS_LAST), "210");
    ck_assert_str_eq(order_of("00000", SORT_SWAPS_LAST), "42301");
    ck_assert_str_eq(order_of("00000000", SORT_SWAPS_LAST), "47653021");
    ck_assert_str_eq(order_of("800C084", SORT_SWAPS_LAST), "1426503");
}
END_TEST

UNIT_SUITE("engine sort", vectors_of_rttibin_2_12, vectors_of_rtti_binary_version_2)
