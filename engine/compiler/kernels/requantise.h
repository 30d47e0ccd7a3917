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

/* (a * b + 2^30 + more * 2^31) >> bits, for the even lanes and then for the odd ones. */
RC_INLINE rc_ints rc_high_bits(rc_ints a, rc_ints b, rc_ints more, int bits) {
    rc_longs even, odd;
    __asm__("vpmuldq %2, %1, %0" : "=v"(even) : "v"(a), "v"(b));
    __asm__("vpmuldq %2, %1, %0" : "=v"(odd) : "v"((rc_longs)a >> 32), "v"((rc_longs)b >> 32));
    even = (even + ((rc_longs)more << 32 >> 1 | 1 << 30)) >> bits;
    odd = (odd + ((rc_longs)more >> 32 << 31 | 1 << 30)) << (32 - bits);
#if RC_LANES == 8
    __asm__("vpblendd $0xAA, %2, %1, %0" : "=x"(a) : "x"(even), "x"(odd));
    return a;
#else
    return (rc_ints)(odd ^ ((odd ^ even) & 0xFFFFFFFFu)); /* gcc makes one instruction of this. */
#endif
}

RC_INLINE rc_ints rc_high_half(rc_ints a, rc_ints b) {
    const rc_ints zero = {0};
    return rc_high_bits(a, b, zero, 31);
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

/* The other four lanes are zeros. */
RC_INLINE int8x8_t rc_load_four(const int8_t *from) {
    int8x8_t bytes;
    __asm__("ldr %s0, %1" : "=w"(bytes) : "m"(*(const int8_t(*)[4])from));
    return bytes;
}

RC_INLINE rc_ints rc_load_bytes(const int8_t *from) {
    return vmovl_s16(vget_low_s16(vmovl_s8(rc_load_four(from))));
}
#endif

/* What rc_scale works out from a multiplier and a shift, for each lane. */
typedef struct {
    rc_ints multipliers, lefts, rights, halves, nudges;
    int raises, keeps_negatives;
} rc_scales;

/* `raises` says that some shift is 0 or more. `steps` are the results', if they go to an output. */
RC_INLINE rc_scales rc_scales_of(rc_ints multipliers, rc_ints shifts, int raises,
                                 const rc_steps *steps) {
    const rc_unsigned zero = {0};
    const rc_ints lefts = raises ? shifts & (shifts > 0) : (rc_ints)zero, rights = lefts - shifts;
    const rc_ints halves = (rc_ints)((zero + 1) << (rc_unsigned)rights >> 1);
    const int keeps_negatives = !steps || steps->low < steps->zero_point;
    const rc_scales scales = {multipliers, lefts, rights, halves, rights > 0, raises,
                              keeps_negatives};
    return scales;
}

RC_INLINE rc_ints rc_scaled(rc_ints values, const rc_scales *by) {
#ifdef RC_AVX /* Where every lane is shifted down, both roundings are one sum. */
    if (!by->raises && !by->keeps_negatives)
        return rc_high_bits(values, by->multipliers, by->halves, 32) >> (by->rights - 1);
    if (!by->raises)
        return (rc_high_bits(values, by->multipliers, by->halves, 31) + (values >> 31)) >> by->rights;
#endif
    if (by->raises) values = (rc_ints)((rc_unsigned)values << (rc_unsigned)by->lefts);
    const rc_ints high = rc_high_half(values, by->multipliers);
    const rc_ints rounding = by->keeps_negatives ? by->halves + (high >> 31 & by->nudges) : by->halves;
    return (rc_ints)((rc_unsigned)high + (rc_unsigned)rounding) >> by->rights;
}

/* Stores the first `count` lanes as 8-bit steps. Narrowing them saturates, which does the rest. */
RC_INLINE void rc_store_steps(int8_t *to, rc_ints values, rc_steps steps, int count) {
    if (steps.low > -128 || steps.high < 127)
        values = rc_clamp_ints(values, steps.low - steps.zero_point, steps.high - steps.zero_point);
#if RC_LANES == 8
    typedef int16_t shorts __attribute__((vector_size(16)));
    const shorts zero = {0};
    shorts bytes;
    __asm__("vextracti128 $1, %1, %0" : "=x"(bytes) : "x"(values));
    __asm__("vpackssdw %0, %x1, %0" : "+x"(bytes) : "x"(values));
    __asm__("vpaddsw %1, %0, %0" : "+x"(bytes) : "xm"(zero + (int16_t)steps.zero_point));
    __asm__("vpacksswb %0, %0, %0" : "+x"(bytes));
#elif RC_LANES == 4
    const int16x4_t shorts = vqadd_s16(vqmovn_s32(values), vdup_n_s16((int16_t)steps.zero_point));
    const int8x8_t bytes = vqmovn_s16(vcombine_s16(shorts, shorts));
#else
    const rc_ints raised = (rc_ints)((rc_unsigned)values + (uint32_t)steps.zero_point);
    rc_bytes bytes;
    __asm__("vpmovsdb %1, %0" : "=vm"(bytes) : "v"(raised));
#endif
    memcpy(to, &bytes, (size_t)count);
}
#endif

#endif
