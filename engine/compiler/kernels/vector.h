/* RC_LANES floats at once. All that differs between instruction sets is here and in dot.h.
 *
 * With one lane this is plain C99. The few x86 instructions that have no operator are spelt out,
 * because including <immintrin.h> takes longer than compiling a small model.
 */
#ifndef RC_VECTOR_H
#define RC_VECTOR_H

#include "kernel.h"

#if RC_LANES == 1
typedef float rc_vec;
typedef int32_t rc_ints;
typedef uint32_t rc_unsigned;
#else
typedef float rc_vec __attribute__((vector_size(4 * RC_LANES)));
typedef int32_t rc_ints __attribute__((vector_size(4 * RC_LANES)));
typedef uint32_t rc_unsigned __attribute__((vector_size(4 * RC_LANES)));
typedef uint16_t rc_halves __attribute__((vector_size(2 * RC_LANES)));
#endif

#if RC_LANES > 4
#define RC_AVX
#elif RC_LANES == 4 && defined(__aarch64__)
#define RC_NEON
#include <arm_neon.h>
#endif

typedef struct {
    float low, high; /* FLT_MAX for no limit */
} rc_limits;

/* It comes before a tile's sums. gcc would keep constants in registers there, and spill the sums. */
RC_INLINE void rc_free_registers(void) {
#ifdef RC_AVX
    __asm__ volatile("" ::: "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                     "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
#endif
#if RC_LANES == 16 && defined(__AVX512F__)
    __asm__ volatile("" ::: "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23",
                     "xmm24", "xmm25", "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31");
#endif
}

RC_INLINE rc_vec rc_splat(float value) {
    const rc_vec zero = {0};
    return value - zero;
}

RC_INLINE rc_vec rc_load(const void *from) {
    rc_vec value;
    memcpy(&value, from, sizeof value);
    return value;
}

RC_INLINE void rc_store(void *to, rc_vec value) { memcpy(to, &value, sizeof value); }

/* The vector that starts at value `at` of `count`, which may end early. */
RC_INLINE rc_vec rc_load_at(const float *from, int at, int count) {
    if (count % RC_LANES == 0 || at + RC_LANES <= count) return rc_load(from + at);
    rc_vec value = {0};
#ifdef RC_AVX /* A copy would go by way of the stack, and stall. */
    typedef const float rest[count % RC_LANES ? count % RC_LANES : 1];
#endif
#if RC_LANES == 16
    const uint16_t wanted = (uint16_t)((1 << count % RC_LANES) - 1);
    __asm__("vmovups %2, %0%{%1%}%{z%}" : "=v"(value) : "Yk"(wanted), "m"(*(rest *)(from + at)));
#elif RC_LANES == 8
    const rc_ints lanes = {0, 1, 2, 3, 4, 5, 6, 7}, wanted = lanes < count % RC_LANES;
    __asm__("vmaskmovps %2, %1, %0" : "=x"(value) : "x"(wanted), "m"(*(rest *)(from + at)));
#else
    memcpy(&value, from + at, (size_t)(count % RC_LANES) * sizeof(float));
#endif
    return value;
}

RC_INLINE void rc_store_at(float *to, int at, int count, rc_vec value) {
    if (count % RC_LANES == 0 || at + RC_LANES <= count) {
        rc_store(to + at, value);
        return;
    }
#if RC_LANES == 8 /* A copy would go by way of the stack, and AMD's masked stores are slow. */
    RC_UNROLLED for (int lane = 0; lane < count % RC_LANES; lane++) to[at + lane] = value[lane];
#else
    memcpy(to + at, &value, (size_t)(count % RC_LANES) * sizeof(float));
#endif
}

RC_INLINE rc_ints rc_bits(rc_vec value) {
    rc_ints bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

RC_INLINE rc_vec rc_from_bits(rc_ints bits) { return rc_load(&bits); }

RC_INLINE rc_vec rc_choose(rc_ints mask, rc_vec a, rc_vec b) {
    return rc_from_bits((mask & rc_bits(a)) | (~mask & rc_bits(b)));
}

#if defined(RC_AVX)
RC_INLINE rc_vec rc_max(rc_vec a, rc_vec b) {
    __asm__("vmaxps %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
    return a;
}
RC_INLINE rc_vec rc_min(rc_vec a, rc_vec b) {
    __asm__("vminps %2, %1, %0" : "=v"(a) : "v"(a), "v"(b));
    return a;
}
#elif defined(RC_NEON)
RC_INLINE rc_vec rc_max(rc_vec a, rc_vec b) { return vmaxq_f32(a, b); }
RC_INLINE rc_vec rc_min(rc_vec a, rc_vec b) { return vminq_f32(a, b); }
#elif RC_LANES > 1
RC_INLINE rc_vec rc_max(rc_vec a, rc_vec b) { return rc_choose(a > b, a, b); }
RC_INLINE rc_vec rc_min(rc_vec a, rc_vec b) { return rc_choose(a < b, a, b); }
#else
RC_INLINE rc_vec rc_max(rc_vec a, rc_vec b) { return a > b ? a : b; }
RC_INLINE rc_vec rc_min(rc_vec a, rc_vec b) { return a < b ? a : b; }
#endif

RC_INLINE rc_vec rc_clamp(rc_vec value, rc_limits limits) {
    if (limits.low > -FLT_MAX) value = rc_max(value, rc_splat(limits.low));
    return limits.high < FLT_MAX ? rc_min(value, rc_splat(limits.high)) : value;
}

/* Vector number `at` of weights that are stored as FP32, or as FP16 where that loses nothing. */
RC_INLINE rc_vec rc_weights(const void *weights, int at, int half) {
#if defined(RC_AVX)
    if (half) {
        rc_vec value;
        __asm__("vcvtph2ps %1, %0" : "=v"(value) : "m"(((const rc_halves *)weights)[at]));
        return value;
    }
#elif defined(RC_NEON)
    if (half) return vcvt_f32_f16(vreinterpret_f16_u16(((const rc_halves *)weights)[at]));
#elif RC_LANES == 1
    if (half) { /* A finite FP16's exponent gains 112. One of zero has no leading 1. */
        const uint32_t bits = ((const uint16_t *)weights)[at], size = bits & 0x7FFF;
        const float value = size < 0x400 ? (float)size * (1.0f / 16777216)
                                         : rc_from_bits((rc_ints)((size << 13) + (112u << 23)));
        return bits >> 15 ? -value : value;
    }
#else
    (void)half;
#endif
    return rc_load((const float *)weights + (size_t)at * RC_LANES);
}

#endif
