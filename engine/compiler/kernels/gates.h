/* The activations that multiply a value by a gate of its own. A convolution can take them in. */
#ifndef RC_GATES_H
#define RC_GATES_H

#include "exp.h"

typedef enum { RC_NO_GATE, RC_LOGISTIC_GATE, RC_HARD_GATE } rc_gate;

RC_INLINE rc_vec rc_gated(rc_vec x, rc_gate gate) {
    const rc_limits six = {0, 6};
    if (gate == RC_HARD_GATE) return x * rc_clamp(x + 3.0f, six) * (1.0f / 6);
    return gate == RC_LOGISTIC_GATE ? x / rc_logistic_divisor(x) : x;
}

#endif
