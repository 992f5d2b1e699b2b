/*
 * Choosing instructions at run time. A hot loop is written once, as an ALWAYS_INLINE function, and
 * inlined into two callers, of which one is marked TARGET_AVX2.
 */
#ifndef CODEC_CPU_H
#define CODEC_CPU_H

#include <stdbool.h>

#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

#ifdef __x86_64__
#define TARGET_AVX2 __attribute__((target("avx2,bmi,bmi2,lzcnt,movbe")))
#else
#define TARGET_AVX2
#endif

/* Whether TARGET_AVX2 functions can run. Every processor with these has LZCNT and MOVBE too. */
static inline bool cpu_has_avx2(void)
{
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
#else
    return false;
#endif
}

#endif
