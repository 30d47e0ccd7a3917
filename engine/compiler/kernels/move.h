/* Copies with strides: slices, pads, joins, transposes and shuffles. All is counted in bytes. */
#ifndef RC_MOVE_H
#define RC_MOVE_H

#include "loops.h"

typedef struct {
    rc_loops loops;
    int bytes; /* that lie together in both */
    int out_offset, in_offset;
    /* Output row y comes from row first_row + y / repeat * row_step, and y % repeat phases in. */
    int first_row, row_step, repeat, phase;
} rc_move_form;

RC_INLINE void rc_move(const rc_move_form *form, const rc_call *call) {
    const rc_loop *inner = &form->loops.inner;
    rc_span runs, pieces;
    rc_share_loops(&form->loops, call, 1, &runs, &pieces);
    for (int y = call->first; y < call->end; y++) {
        const unsigned char *in =
            rc_row(&call->in[0], form->first_row + y / form->repeat * form->row_step);
        unsigned char *out = (unsigned char *)rc_row(&call->out, y) + form->out_offset;
        in += form->in_offset + y % form->repeat * form->phase;
        for (int run = runs.from; run < runs.to; run++) {
            const rc_loop start = rc_run_start(&form->loops, run);
            RC_IN_FOURS for (int at = pieces.from; at < pieces.to; at++)
                memcpy(out + start.out + at * inner->out, in + start.in[0] + at * inner->in[0],
                       (size_t)form->bytes);
        }
    }
}

#endif
