#include <math.h>
#include <stdio.h>

#include "text/decimal.h"
#include "unit.h"

enum {
    SAMPLES = 30000,
};

static const char *print(uint64_t bits, struct float_format format)
{
    static char text[DECIMAL_SIZE + 1];
    *decimal_float(text, bits, format) = '\0';
    return text;
}

static uint64_t read_back(const char *text, struct float_format format)
{
    union {
        float narrow;
        double wide;
        uint32_t narrow_bits;
        uint64_t wide_bits;
    } value;
    if (format.fraction_bits == FLOAT_64.fraction_bits) {
        value.wide = strtod(text, NULL);
        return value.wide_bits;
    }
    value.narrow = strtof(text, NULL);
    return value.narrow_bits;
}

static int significant_digits(const char *text)
{
    int count = 0;
    int zeros = 0;
    for (text += strspn(text, "-0."); *text != '\0' && *text != 'e'; text++) {
        zeros = *text == '0' ? zeros + 1 : zeros * (*text == '.');
        count += *text != '.';
    }
    return count - zeros;
}

/* The C library is the judge: the text reads back, and its rounding to a digit less does not. */
static void check_shortest(uint64_t bits, struct float_format format)
{
    if (!float_is_finite(bits, format))
        return;
    const char *text = print(bits, format);
    char shorter[DECIMAL_SIZE + 8] = "";
    bool is_wide = format.fraction_bits == FLOAT_64.fraction_bits;
    if (significant_digits(text) > 1)
        snprintf(shorter, sizeof shorter, "%.*e", significant_digits(text) - 2,
                 is_wide ? strtod(text, NULL) : (double)strtof(text, NULL));
    if (read_back(text, format) != bits ||
        (shorter[0] != '\0' && read_back(shorter, format) == bits))
        ck_abort_msg("%llx gives %s", (unsigned long long)bits, text);
}

START_TEST(floats_are_the_shortest_that_read_back)
{
    uint64_t state = 1;
    for (int i = 0; i < SAMPLES; i++) {
        state = state * 6364136223846793005 + 1442695040888963407;
        check_shortest(state >> 32, FLOAT_32);
        check_shortest(state ^ state >> 29, FLOAT_64);
    }
    for (uint64_t exponent = 0; exponent < 2048; exponent++) {
        for (uint64_t fraction = 0; fraction < 2; fraction++) {
            check_shortest(exponent << 52 | fraction, FLOAT_64);
            check_shortest(exponent % 256 << 23 | fraction, FLOAT_32);
        }
    }
}
END_TEST

START_TEST(spelling)
{
    static const char *const floats[] = {
        "0",    "-0.0",  "0.1",         "0.7",  "150",          "-1234.5",  "16777216",  "0.000001",
        "1e-7", "1e-45", "30000000000", "1e16", "3.4028235e38", "Infinity", "-Infinity", "NaN"};
    for (size_t i = 0; i < COUNT_OF(floats); i++)
        ck_assert_str_eq(print(read_back(floats[i], FLOAT_32), FLOAT_32), floats[i]);
    static const char *const doubles[] = {"0.30000000000000004", "5e-324", "1.7976931348623157e308",
                                          "9007199254740991"};
    for (size_t i = 0; i < COUNT_OF(doubles); i++)
        ck_assert_str_eq(print(read_back(doubles[i], FLOAT_64), FLOAT_64), doubles[i]);
}
END_TEST

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10);
    return ldexp((double)((bits & 1023) | (exponent > 0 ? 1024 : 0)), MAX(exponent, 1) - 25);
}

START_TEST(every_half_reads_back_at_its_own_width)
{
    for (uint64_t bits = 1; bits < 0x7C00; bits++) {
        double twice = 2 * strtod(print(bits, FLOAT_16), NULL);
        double below = half_value(bits - 1) + half_value(bits);
        double above = half_value(bits) + half_value(bits + 1);
        if (bits & 1 ? twice <= below || twice >= above : twice < below || twice > above)
            ck_abort_msg("%x gives %s", (unsigned)bits, print(bits, FLOAT_16));
    }
    ck_assert_str_eq(print(0x2E66, FLOAT_16), "0.1");
    ck_assert_str_eq(print(0xFBFF, FLOAT_16), "-65500");
}
END_TEST

START_TEST(integers)
{
    char text[DECIMAL_SIZE];
    *decimal_signed(text, INT64_MIN) = '\0';
    ck_assert_str_eq(text, "-9223372036854775808");
    *decimal_unsigned(text, UINT64_MAX) = '\0';
    ck_assert_str_eq(text, "18446744073709551615");
    *decimal_signed(text, 0) = '\0';
    ck_assert_str_eq(text, "0");
}
END_TEST

UNIT_SUITE("decimal", floats_are_the_shortest_that_read_back, spelling,
           every_half_reads_back_at_its_own_width, integers)
