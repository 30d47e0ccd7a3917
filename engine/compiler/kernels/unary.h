/* Float activations. The output may lie over the input. */
#ifndef RC_UNARY_H
#define RC_UNARY_H

#include "functions.h"
#include "finish.h"

typedef enum {
    RC_LEAKY, RC_HARD_SWISH, RC_LOGISTIC, RC_SWISH, RC_TANH, RC_EXP, RC_ELU, RC_GELU, RC_ROUGH_GELU,
    RC_ABS, RC_NEG, RC_SQUARE, RC_SQRT, RC_RSQRT, RC_LOG, RC_FLOOR, RC_SAME
} rc_function;

typedef struct {
    int count; /* in a row */
    rc_function function;
    float slope; /* below zero, of RC_LEAKY */
    rc_limits limits;
} rc_unary_form;

enum { RC_AT_ONCE = RC_LANES == 1 ? 1 : 4 };

RC_INLINE rc_vec rc_apply(const rc_unary_form *form, rc_vec x) {
    switch (form->function) {
    case RC_LEAKY: return rc_max(x, rc_splat(0)) + rc_min(x, rc_splat(0)) * form->slope;
    case RC_HARD_SWISH: return rc_gated(x, RC_HARD_GATE);
    case RC_LOGISTIC: return 1.0f / rc_logistic_divisor(x);
    case RC_SWISH: return rc_gated(x, RC_LOGISTIC_GATE);
    case RC_TANH: return 1.0f - 2.0f / (1.0f + rc_exp(x + x));
    case RC_EXP: return rc_exp(x);
    case RC_ELU: return rc_max(x, rc_splat(0)) + (rc_exp(rc_min(x, rc_splat(0))) - 1.0f);
    case RC_GELU: return rc_gelu(x);
    case RC_ROUGH_GELU: return x / (1.0f + rc_exp(x * (-1.59576912f - 0.0713548163f * x * x)));
    case RC_ABS: return rc_abs(x);
    case RC_NEG: return -x;
    case RC_SQUARE: return x * x;
    case RC_SQRT: return rc_if_positive(x, x * rc_inverse_root(x), 0);
    case RC_RSQRT: return rc_if_positive(x, rc_inverse_root(x), RC_INFINITY_BITS);
    case RC_LOG: return rc_if_positive(x, rc_log(x), RC_INFINITY_BITS | RC_SIGN_BIT);
    case RC_FLOOR: return rc_floor(x);
    default: return rc_clamp(x, form->limits);
    }
}

RC_INLINE void rc_unary(const rc_unary_form *form, const rc_call *call) {
    const rc_span values = rc_share(call, form->count, RC_LANES);
    for (int y = call->first; y < call->end; y++) {
        const float *in = rc_row(&call->in[0], y);
        float *out = rc_row(&call->out, y);
        int at = values.from;
        /* A few are loaded before any is stored, so that their long chains of steps overlap. */
        RC_ROLLED for (; at + RC_AT_ONCE * RC_LANES <= values.to; at += RC_AT_ONCE * RC_LANES) {
            rc_vec x[RC_AT_ONCE];
            RC_UNROLLED for (int v = 0; v < RC_AT_ONCE; v++)
                x[v] = rc_apply(form, rc_load(in + at + v * RC_LANES));
            RC_UNROLLED for (int v = 0; v < RC_AT_ONCE; v++) rc_store(out + at + v * RC_LANES, x[v]);
        }
        RC_ROLLED for (; at < values.to; at += RC_LANES)
            rc_store_at(out, at, form->count, rc_apply(form, rc_load_at(in, at, form->count)));
    }
}

#endif
