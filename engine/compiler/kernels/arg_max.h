/* The index of the first largest value along an axis. */
#ifndef RC_ARG_MAX_H
#define RC_ARG_MAX_H

#include "kernel.h"

typedef struct {
    int outer, side, inner;
    int wide;  /* the output is int64 */
    int bytes; /* the input is int8 */
} rc_arg_max_form;

RC_INLINE void rc_arg_max(const rc_arg_max_form *form, const rc_call *call) {
    const void *in = rc_row(&call->in[0], 0);
    unsigned char *out = rc_row(&call->out, 0);
    const size_t size = form->wide ? 8 : 4;
    const rc_span share = rc_share(call, form->outer * form->inner, 1);
    for (int at = share.from; at < share.to; at++) {
        const int first = at / form->inner * form->side * form->inner + at % form->inner;
        int64_t best = 0;
        float most = -FLT_MAX;
        for (int index = 0; index < form->side; index++) {
            const int place = first + index * form->inner;
            const float value = form->bytes ? ((const int8_t *)in)[place] : ((const float *)in)[place];
            best = value > most ? index : best;
            most = value > most ? value : most;
        }
        memcpy(out + at * size, &best, size);
    }
}

#endif
