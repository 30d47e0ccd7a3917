/* What a float convolution does to its sums before it stores them, in this order. */
#ifndef RC_FINISH_H
#define RC_FINISH_H

#include "exp.h"

/* The activations that multiply a value by a gate of its own: SiLU and hard-swish. */
typedef enum { RC_NO_GATE, RC_LOGISTIC_GATE, RC_HARD_GATE } rc_gate;

typedef struct {
    rc_limits limits;
    rc_gate gate;
    int adds; /* the call's second input, which has the output's shape */
    rc_limits sum_limits;
} rc_finish;

RC_INLINE rc_vec rc_gated(rc_vec x, rc_gate gate) {
    const rc_limits six = {0, 6};
    if (gate == RC_HARD_GATE) return x * rc_clamp(x + 3.0f, six) * (1.0f / 6);
    return gate == RC_LOGISTIC_GATE ? x / rc_logistic_divisor(x) : x;
}

/* Where a pixel of the output lies, and the one that is added to it. */
typedef struct {
    float *out;
    const float *added;
} rc_pixel;

RC_INLINE rc_pixel rc_pixel_at(const rc_finish *finish, const rc_call *call, int y, int offset) {
    rc_pixel pixel = {(float *)rc_row(&call->out, y) + offset, NULL};
    if (finish->adds) pixel.added = (const float *)rc_row(&call->in[1], y) + offset;
    return pixel;
}

/* Stores the vector that starts at channel `at` of `count`, `offset` values on from the pixel. */
RC_INLINE void rc_store_finished(const rc_finish *finish, rc_pixel pixel, int offset, int at,
                                 int count, rc_vec sums) {
    sums = rc_gated(rc_clamp(sums, finish->limits), finish->gate);
    if (finish->adds)
        sums = rc_clamp(sums + rc_load_at(pixel.added + offset, at, count), finish->sum_limits);
    rc_store_at(pixel.out + offset, at, count, sums);
}

#endif
