/* INT8 sums, differences and products, with broadcasting. The output may lie over an input. */
#ifndef RC_BINARY_INT8_H
#define RC_BINARY_INT8_H

#include "loops.h"
#include "requantise.h"

typedef struct {
    rc_loops loops;
    rc_steps steps;
    int sign; /* of the second in a sum; 0 for a product */
    int zero_points[2];
    rc_factor in[2], out;
    /* With a shift, these give the same result for every pair of inputs, in fewer steps. */
    int32_t weights[2], offset, shift;
} rc_binary_int8_form;

enum { RC_HEADROOM = 1 << 20 };

#define RC_WEIGHTED(form, a, b) \
    (((a) * (form)->weights[0] + (b) * (form)->weights[1] + (form)->offset) >> (form)->shift)

RC_INLINE int8_t rc_combine_int8(const rc_binary_int8_form *form, int32_t a, int32_t b) {
    if (form->shift) return (int8_t)rc_stored(RC_WEIGHTED(form, a, b), form->steps);
    a -= form->zero_points[0];
    b -= form->zero_points[1];
    const int32_t result =
        form->sign
            ? rc_scale(a * RC_HEADROOM, form->in[0].multiplier, form->in[0].shift) +
                  form->sign * rc_scale(b * RC_HEADROOM, form->in[1].multiplier, form->in[1].shift)
            : a * b;
    return (int8_t)rc_stored(rc_scale(result, form->out.multiplier, form->out.shift), form->steps);
}

#ifdef RC_REQUANTISES_VECTORS
RC_INLINE rc_ints rc_scaled_by(rc_ints values, rc_factor factor) {
    const rc_ints zero = {0};
    const rc_scales scales =
        rc_scales_of(zero + factor.multiplier, zero + factor.shift, factor.shift >= 0, NULL);
    return rc_scaled(values, &scales);
}

RC_INLINE void rc_combine_vectors(const rc_binary_int8_form *form, const int8_t *first,
                                  const int8_t *second, int8_t *out) {
    if (form->shift) {
        const rc_ints sum = RC_WEIGHTED(form, rc_load_bytes(first), rc_load_bytes(second));
        rc_store_steps(out, sum, form->steps, RC_LANES);
        return;
    }
    const rc_ints a = rc_load_bytes(first) - form->zero_points[0];
    const rc_ints b = rc_load_bytes(second) - form->zero_points[1];
    const rc_ints result = form->sign ? rc_scaled_by(a * RC_HEADROOM, form->in[0]) +
                                            form->sign * rc_scaled_by(b * RC_HEADROOM, form->in[1])
                                      : a * b;
    rc_store_steps(out, rc_scaled_by(result, form->out), form->steps, RC_LANES);
}
#endif

RC_INLINE void rc_binary_int8(const rc_binary_int8_form *form, const rc_call *call) {
    const rc_loop *inner = &form->loops.inner;
    rc_span runs, values;
    rc_share_loops(&form->loops, call, 64, &runs, &values);
    for (int y = call->first; y < call->end; y++) {
        for (int run = runs.from; run < runs.to; run++) {
            const rc_loop start = rc_run_start(&form->loops, run);
            const int8_t *a = (const int8_t *)rc_row(&call->in[0], y) + start.in[0];
            const int8_t *b = (const int8_t *)rc_row(&call->in[1], y) + start.in[1];
            int8_t *out = (int8_t *)rc_row(&call->out, y) + start.out;
            int at = values.from;
#ifdef RC_REQUANTISES_VECTORS
            for (; inner->in[0] && inner->in[1] && at + RC_LANES <= values.to; at += RC_LANES)
                rc_combine_vectors(form, a + at, b + at, out + at);
#endif
            for (; at < values.to; at++)
                out[at] = rc_combine_int8(form, a[at * inner->in[0]], b[at * inner->in[1]]);
        }
    }
}

#endif
