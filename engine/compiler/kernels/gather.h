/* Picks slices along an axis. A negative index counts from the end, as in ONNX, and one that lies
 * outside picks the nearest slice. */
#ifndef RC_GATHER_H
#define RC_GATHER_H

#include "kernel.h"

typedef struct {
    int outer, side, inner; /* `inner` counts bytes */
    int count, wide;        /* of the indices, which are int64 if they are wide */
} rc_gather_form;

RC_INLINE void rc_gather(const rc_gather_form *form, const rc_call *call) {
    const unsigned char *in = rc_row(&call->in[0], 0), *indices = rc_row(&call->in[1], 0);
    unsigned char *out = rc_row(&call->out, 0);
    const rc_span share = rc_share(call, form->outer * form->count, 1);
    for (int at = share.from; at < share.to; at++) {
        int32_t index; /* On a little-endian processor, these are a wide one's low bytes. */
        memcpy(&index, indices + at % form->count * (form->wide ? 8 : 4), sizeof index);
        if (index < 0) index += form->side;
        index = at / form->count * form->side + rc_most(rc_least(index, form->side - 1), 0);
        memcpy(out + at * form->inner, in + index * form->inner, (size_t)form->inner);
    }
}

#endif
