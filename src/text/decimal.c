/*
 * Floats follow Raffaello Giulietti's Schubfach method: scale the value and the two ends of its
 * rounding interval by a power of ten that leaves room for at most one multiple of ten between
 * them, then pick that multiple, or else the nearest integer.
 */
#include "text/decimal.h"

#include <pthread.h>
#include <string.h>

#include "base/wide.h"

enum {
    MIN_POWER = -292,
    MAX_POWER = 324,
    BIG_WORDS = 20, /* holds 10^324, and 2^1279 / 10^292 with 128 bits to spare */
    MAX_PLAIN_POINT = 16,
    MIN_PLAIN_POINT = -5,
};

/* The leading 128 bits of each power of ten, rounded up. */
static struct wide powers[MAX_POWER - MIN_POWER + 1];
static pthread_once_t powers_once = PTHREAD_ONCE_INIT;

struct decimal {
    uint64_t digits;
    int exponent;
};

static struct wide leading_bits(const uint64_t big[BIG_WORDS])
{
    int top = BIG_WORDS - 1;
    while (big[top] == 0)
        top--;
    int shift = __builtin_clzll(big[top]);
    struct wide bits = {big[top] << shift, big[top - 1] << shift};
    if (shift > 0) {
        bits.high |= big[top - 1] >> (64 - shift);
        bits.low |= big[top - 2] >> (64 - shift);
    }
    return wide_sum(bits, 1);
}

static void compute_powers(void)
{
    uint64_t big[BIG_WORDS] = {[2] = 1};
    for (int power = 0; power <= MAX_POWER; power++) {
        powers[power - MIN_POWER] = leading_bits(big);
        struct wide product = {0};
        for (int i = 0; i < BIG_WORDS; i++) {
            product = wide_sum(wide_product(big[i], 10), product.high);
            big[i] = product.low;
        }
    }
    memset(big, 0, sizeof big);
    big[BIG_WORDS - 1] = (uint64_t)1 << 63;
    for (int power = -1; power >= MIN_POWER; power--) {
        uint64_t rest = 0;
        for (int i = BIG_WORDS - 1; i >= 0; i--) {
            uint64_t upper = rest << 32 | big[i] >> 32;
            uint64_t lower = upper % 10 << 32 | (uint32_t)big[i];
            big[i] = upper / 10 << 32 | lower / 10;
            rest = lower % 10;
        }
        powers[power - MIN_POWER] = leading_bits(big);
    }
}

/* The top 64 bits of the product, made odd if that drops more than the power's own excess. */
static uint64_t scale(struct wide power, uint64_t value)
{
    struct wide product =
        wide_sum(wide_product(power.high, value), wide_product(power.low, value).high);
    return product.high | (product.low > 1);
}

/* For significand * 2^exponent. Just above a power of two, the gap below is half as wide. */
static struct decimal shortest(uint64_t significand, int exponent, bool narrow_below)
{
    pthread_once(&powers_once, compute_powers);
    /* The constants are log10(2), log10(4/3) and log2(10) in fixed point. */
    int tens = (exponent * 1262611 - (narrow_below ? 524031 : 0)) >> 22;
    int shift = exponent + ((-tens * 1741647) >> 19) + 1;
    struct wide power = powers[-tens - MIN_POWER];

    /* In quarters. An even significand owns the ends of its interval. */
    uint64_t odd = significand & 1;
    uint64_t low = scale(power, (4 * significand - 2 + narrow_below) << shift) + odd;
    uint64_t value = scale(power, (4 * significand) << shift);
    uint64_t high = scale(power, (4 * significand + 2) << shift) - odd;

    uint64_t units = value / 4;
    uint64_t decades = units / 10;
    bool down_fits = low <= 40 * decades;
    bool up_fits = 40 * decades + 40 <= high;
    if (decades > 0 && down_fits != up_fits)
        return (struct decimal){decades + up_fits, tens + 1};

    down_fits = low <= 4 * units;
    up_fits = 4 * units + 4 <= high;
    if (down_fits != up_fits)
        return (struct decimal){units + up_fits, tens};
    uint64_t middle = 4 * units + 2;
    return (struct decimal){units + (value > middle || (value == middle && (units & 1))), tens};
}

static int count_digits(uint64_t value)
{
    /* clang-format off */
    static const uint64_t tens[] = {
        0, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000, 10000000000,
        100000000000, 1000000000000, 10000000000000, 100000000000000, 1000000000000000,
        10000000000000000, 100000000000000000, 1000000000000000000, 10000000000000000000U};
    /* clang-format on */
    int power = (64 - __builtin_clzll(value | 1)) * 1233 >> 12; /* log10(2) in fixed point */
    return power + (value >= tens[power]);
}

static char *write_digits(char *to, uint64_t value, int count)
{
#define PAIRS(ten) \
#ten "0" #ten "1" #ten "2" #ten "3" #ten "4" #ten "5" #ten "6" #ten "7" #ten "8" #ten "9"
    static const char pairs[] =
        PAIRS(0) PAIRS(1) PAIRS(2) PAIRS(3) PAIRS(4) PAIRS(5) PAIRS(6) PAIRS(7) PAIRS(8) PAIRS(9);
    char *at = to + count;
    for (; at - to >= 2; value /= 100)
        at = memcpy(at - 2, pairs + 2 * (value % 100), 2);
    if (at > to)
        *to = (char)('0' + value);
    return to + count;
}

char *decimal_unsigned(char *to, uint64_t value)
{
    return write_digits(to, value, count_digits(value));
}

char *decimal_signed(char *to, int64_t value)
{
    if (value >= 0)
        return decimal_unsigned(to, (uint64_t)value);
    *to = '-';
    return decimal_unsigned(to + 1, 0 - (uint64_t)value);
}

static char *write_with_point(char *to, uint64_t digits, int count, int point)
{
    char *end = write_digits(to + 1, digits, count);
    for (int i = 0; i < point; i++)
        to[i] = to[i + 1];
    to[point] = '.';
    return point < count ? end : end - 1;
}

static char *write_decimal(char *to, struct decimal number)
{
    for (; number.digits % 10 == 0; number.digits /= 10)
        number.exponent++;
    int count = count_digits(number.digits);
    int point = count + number.exponent;
    if (point > MAX_PLAIN_POINT || point < MIN_PLAIN_POINT) {
        to = write_with_point(to, number.digits, count, 1);
        *to++ = 'e';
        return decimal_signed(to, point - 1);
    }
    if (point <= 0) {
        *to++ = '0';
        *to++ = '.';
        return write_digits(to, number.digits, count - point);
    }
    if (point < count)
        return write_with_point(to, number.digits, count, point);
    return write_digits(write_digits(to, number.digits, count), 0, point - count);
}

static uint64_t low_bits(uint64_t value, int count)
{
    return value & (((uint64_t)1 << count) - 1);
}

bool float_is_finite(uint64_t bits, struct float_format format)
{
    return low_bits(~bits >> format.fraction_bits, format.exponent_bits) != 0;
}

static char *write_word(char *to, const char *word)
{
    while (*word)
        *to++ = *word++;
    return to;
}

char *decimal_float(char *to, uint64_t bits, struct float_format format)
{
    uint64_t fraction = low_bits(bits, format.fraction_bits);
    int biased = (int)low_bits(bits >> format.fraction_bits, format.exponent_bits);
    bool negative = (bits >> (format.fraction_bits + format.exponent_bits)) & 1;
    bool finite = float_is_finite(bits, format);
    if (!finite && fraction != 0)
        return write_word(to, "NaN");
    if (negative)
        *to++ = '-';
    if (!finite)
        return write_word(to, "Infinity");
    if (biased == 0 && fraction == 0) /* parsers take "-0" for an integer, and lose its sign */
        return write_word(to, negative ? "0.0" : "0");

    int bias = (1 << (format.exponent_bits - 1)) - 1 + format.fraction_bits;
    if (biased == 0)
        return write_decimal(to, shortest(fraction, 1 - bias, false));
    uint64_t significand = fraction | (uint64_t)1 << format.fraction_bits;
    int exponent = biased - bias;
    if (exponent <= 0 && -exponent <= format.fraction_bits && low_bits(significand, -exponent) == 0)
        return decimal_unsigned(to, significand >> -exponent);
    return write_decimal(to, shortest(significand, exponent, fraction == 0 && biased > 1));
}
