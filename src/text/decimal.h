/* Numbers as decimal text, without printf. Each function returns the end and adds no terminator. */
#ifndef TEXT_DECIMAL_H
#define TEXT_DECIMAL_H

#include <stdbool.h>
#include <stdint.h>

/* Room that is enough for any number. */
enum {
    DECIMAL_SIZE = 32,
};

/* An IEEE 754 binary format. */
struct float_format {
    int exponent_bits, fraction_bits;
};

#define FLOAT_16 ((struct float_format){5, 10})
#define FLOAT_32 ((struct float_format){8, 23})
#define FLOAT_64 ((struct float_format){11, 52})

char *decimal_unsigned(char *to, uint64_t value);
char *decimal_signed(char *to, int64_t value);

bool float_is_finite(uint64_t bits, struct float_format format);

/* The shortest decimal that reads back to `bits`, or NaN, Infinity or -Infinity. */
char *decimal_float(char *to, uint64_t bits, struct float_format format);

#endif
