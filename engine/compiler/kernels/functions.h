/* Roots, logarithms and the normal distribution, to some parts in ten million, with no library. */
#ifndef RC_FUNCTIONS_H
#define RC_FUNCTIONS_H

#include "exp.h"

#define RC_SIGN_BIT (-2147483647 - 1)
#define RC_INFINITY_BITS 0x7F800000
#define RC_NAN_BITS 0x7FC00000

#if RC_LANES == 1
#define RC_WHERE(condition) (-(int32_t)(condition))
RC_INLINE rc_vec rc_floats(rc_ints whole) { return (float)whole; }
RC_INLINE rc_ints rc_truncated(rc_vec x) { return (int32_t)x; }
#else
#define RC_WHERE(condition) (condition)
RC_INLINE rc_vec rc_floats(rc_ints whole) { return __builtin_convertvector(whole, rc_vec); }
RC_INLINE rc_ints rc_truncated(rc_vec x) { return __builtin_convertvector(x, rc_ints); }
#endif

RC_INLINE rc_vec rc_abs(rc_vec x) { return rc_from_bits(rc_bits(x) & ~RC_SIGN_BIT); }

/* Gives `value` where x is above 0, these bits where it is 0, and NaN below. */
RC_INLINE rc_vec rc_if_positive(rc_vec x, rc_vec value, int32_t at_zero) {
    const rc_ints below = RC_WHERE(x < 0), other = (below & RC_NAN_BITS) | (~below & at_zero);
    return rc_choose(RC_WHERE(x > 0), value, rc_from_bits(other));
}

/* Halving the exponent's bits comes within 4%, and each of Newton's steps squares the error. */
RC_INLINE rc_vec rc_inverse_root(rc_vec x) {
    rc_vec y = rc_from_bits(0x5F375A86 - (rc_bits(rc_abs(x)) >> 1));
    RC_UNROLLED for (int step = 0; step < 3; step++) y *= 1.5f - 0.5f * (x * y) * y;
    return y;
}

/* As n ln 2 + 2 atanh(s), where x = 2^n m, s = (m - 1) / (m + 1), and m is within root 2 of 1. */
RC_INLINE rc_vec rc_log(rc_vec x) {
    const rc_ints bits = rc_bits(rc_abs(x)) - 0x3F3504F3;
    const rc_vec m = rc_from_bits((bits & 0x7FFFFF) + 0x3F3504F3);
    const rc_vec s = (m - 1.0f) / (m + 1.0f), z = s * s;
    const rc_vec series = (((z * (2.0f / 9) + 2.0f / 7) * z + 2.0f / 5) * z + 2.0f / 3) * z + 2.0f;
    return rc_floats(bits >> 23) * 0.693147181f + s * series;
}

RC_INLINE rc_vec rc_floor(rc_vec x) {
    const rc_ints has_fraction = RC_WHERE(rc_abs(x) < 8388608.0f);
    const rc_ints whole = rc_truncated(rc_choose(has_fraction, x, rc_splat(0)));
    return rc_choose(has_fraction, rc_floats(whole + RC_WHERE(rc_floats(whole) > x)), x);
}

/* x times the normal distribution's share below x, by Abramowitz and Stegun's 7.1.26. */
RC_INLINE rc_vec rc_gelu(rc_vec x) {
    const rc_vec size = rc_abs(x), t = 1.0f / (1.0f + size * (0.3275911f * 0.707106781f));
    rc_vec series = t * 1.061405429f - 1.453152027f;
    series = ((series * t + 1.421413741f) * t - 0.284496736f) * t + 0.254829592f;
    return rc_max(x, rc_splat(0)) - 0.5f * size * t * series * rc_exp(-0.5f * x * x);
}

#endif
