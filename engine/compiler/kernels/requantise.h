/* fixed_point.h's arithmetic on a vector of sums, with the same roundings. */
#ifndef RC_REQUANTISE_H
#define RC_REQUANTISE_H

#include "fixed_point.h"
#include "vector.h"

#if defined(RC_AVX) || defined(RC_NEON)
#define RC_REQUANTISES_VECTORS
typedef int8_t rc_bytes __attribute__((vector_size(RC_LANES)));

#if defined(RC_AVX)
typedef uint64_t rc_longs __attribute__((vector_size(4 * RC_LANES)));

/* (a * b + 2^30) >> 31, for the even lanes and then for the odd ones. */
RC_INLINE rc_ints rc_high_half(rc_ints a, rc_ints b) {
    rc_longs even, odd;
    __asm__("vpmuldq %2, %1, %0" : "=v"(even) : "v"(a), "v"(b));
    __asm__("vpmuldq %2, %1, %0" : "=v"(odd) : "v"((rc_longs)a >> 32), "v"((rc_longs)b >> 32));
    return (rc_ints)(((even + (1 << 30)) << 1 >> 32) | ((odd + (1 << 30)) >> 31 << 32));
}

RC_INLINE rc_ints rc_clamp_ints(rc_ints value, int32_t low, int32_t high) {
    const rc_ints zero = {0};
    __asm__("vpmaxsd %2, %1, %0" : "=v"(value) : "v"(value), "v"(zero + low));
    __asm__("vpminsd %2, %1, %0" : "=v"(value) : "v"(value), "v"(zero + high));
    return value;
}

RC_INLINE rc_ints rc_load_bytes(const int8_t *from) {
    rc_ints wide;
    __asm__("vpmovsxbd %1, %0" : "=v"(wide) : "m"(*(const int8_t(*)[RC_LANES])from));
    return wide;
}
#else
RC_INLINE rc_ints rc_high_half(rc_ints a, rc_ints b) { return vqrdmulhq_s32(a, b); }

RC_INLINE rc_ints rc_clamp_ints(rc_ints value, int32_t low, int32_t high) {
    return vminq_s32(vmaxq_s32(value, vdupq_n_s32(low)), vdupq_n_s32(high));
}

RC_INLINE rc_ints rc_load_bytes(const int8_t *from) {
    const rc_ints wide = {from[0], from[1], from[2], from[3]};
    return wide;
}
#endif

/* What rc_scale works out from a multiplier and a shift, for each lane. */
typedef struct {
    rc_ints multipliers, lefts, rights, halves, nudges;
} rc_scales;

RC_INLINE rc_scales rc_scales_of(rc_ints multipliers, rc_ints shifts) {
    const rc_unsigned zero = {0};
    const rc_ints lefts = shifts & (shifts > 0), rights = lefts - shifts;
    const rc_ints halves = (rc_ints)((zero + 1) << (rc_unsigned)rights >> 1);
    const rc_scales scales = {multipliers, lefts, rights, halves, rights > 0};
    return scales;
}

RC_INLINE rc_ints rc_scaled(rc_ints values, const rc_scales *by) {
    const rc_ints raised = (rc_ints)((rc_unsigned)values << (rc_unsigned)by->lefts);
    const rc_ints high = rc_high_half(raised, by->multipliers);
    const rc_ints rounding = by->halves + (high >> 31 & by->nudges);
    return (rc_ints)((rc_unsigned)high + (rc_unsigned)rounding) >> by->rights;
}

/* Stores the first `count` lanes as 8-bit steps. */
RC_INLINE void rc_store_steps(int8_t *to, rc_ints values, rc_steps steps, int count) {
    values = rc_clamp_ints(values, steps.low - steps.zero_point, steps.high - steps.zero_point);
    values += steps.zero_point;
#if RC_LANES == 8
    typedef int32_t half __attribute__((vector_size(16)));
    half bytes;
    __asm__("vextracti128 $1, %1, %0" : "=x"(bytes) : "x"(values));
    __asm__("vpackssdw %0, %x1, %0" : "+x"(bytes) : "x"(values));
    __asm__("vpacksswb %0, %0, %0" : "+x"(bytes));
#else
    const rc_bytes bytes = __builtin_convertvector(values, rc_bytes);
#endif
    memcpy(to, &bytes, (size_t)count);
}
#endif

#endif
