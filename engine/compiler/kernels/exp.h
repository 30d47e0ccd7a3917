/* e to the x, to about one part in ten million, with no maths library. */
#ifndef RC_EXP_H
#define RC_EXP_H

#include "vector.h"

/* As 2^n * e^r, where |r| <= ln(2) / 2. Beyond -87 and 88 it stays at its value there. */
RC_INLINE rc_vec rc_exp(rc_vec x) {
    const rc_limits finite = {-87.0f, 88.0f};
    const float rounder = 12582912.0f + 127; /* leaves a whole number: n, plus an exponent's bias */
    x = rc_clamp(x, finite);
    const rc_vec rounded = x * 1.44269504f + rounder;
    /* The mask changes nothing, but stops -ffast-math from cancelling the two rounders. */
    const rc_vec n = rc_from_bits(rc_bits(rounded) & ~256) - rounder;
    const rc_vec r = x - n * 0.693359375f + n * 2.12194440e-4f;
    rc_vec series = r * (1.0f / 5040) + 1.0f / 720;
    series = series * r + 1.0f / 120;
    series = series * r + 1.0f / 24;
    series = series * r + 1.0f / 6;
    series = series * r + 0.5f;
    series = series * r + 1.0f;
    return (series * r + 1.0f) * rc_from_bits((rc_bits(rounded) & 255) << 23);
}

/* 1 + e^-x, to about one part in a million, which is the divisor of the logistic function. */
#if RC_LANES == 16
/* AVX-512 takes a power's fraction, and scales by its whole part, with no need of limits. */
RC_INLINE rc_vec rc_logistic_divisor(rc_vec x) {
    const rc_vec power = x * -1.44269504f;
    rc_vec r;
    __asm__("vreduceps $9, %1, %0" : "=v"(r) : "v"(power)); /* 9 rounds down, with no exception. */
    rc_vec series = r * 1.86713127e-3f + 9.01702776e-3f;
    series = series * r + 5.57999150e-2f;
    series = series * r + 2.40164450e-1f;
    series = series * r + 6.93151312e-1f;
    series = series * r + 1.0f;
    __asm__("vscalefps %2, %1, %0" : "=v"(series) : "v"(series), "v"(power));
    return series + 1.0f;
}
#else
RC_INLINE rc_vec rc_logistic_divisor(rc_vec x) {
    const rc_limits finite = {-126.0f, 126.0f};
    const float rounder = 12582912.0f + 127;
    const rc_vec power = rc_clamp(x * -1.44269504f, finite);
    const rc_ints rounded = rc_bits(power + rounder) & ~256;
    const rc_vec r = power - (rc_from_bits(rounded) - rounder);
    rc_vec series = r * 1.33908634e-3f + 9.67603192e-3f;
    series = series * r + 5.55035711e-2f;
    series = series * r + 2.40221075e-1f;
    series = series * r + 6.93147188e-1f;
    return (series * r + 1.0f) * rc_from_bits((rc_ints)((rc_unsigned)rounded << 23)) + 1.0f;
}
#endif

#endif
