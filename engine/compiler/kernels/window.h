/* The geometry of convolutions and pools. Tensors are NHWC, and a batch's pictures are stacked. */
#ifndef RC_WINDOW_H
#define RC_WINDOW_H

#include "kernel.h"

typedef struct {
    int in, out, size, stride, dilation, pad; /* `pad` comes before the first pixel */
} rc_axis;

typedef struct {
    rc_axis down, across;
    int in_channels, out_channels;
} rc_window;

/* The output that a convolution works on at once: pixels, and vectors of channels. */
typedef struct {
    int high, wide, vectors;
} rc_tile;

enum { RC_MOST_LINES = 64, RC_MOST_SUMS = RC_LANES == 1 ? 8 : 28, RC_DEPTHWISE_PIXELS = 8 };

RC_INLINE int rc_tap(const rc_axis *axis, int out, int tap) {
    return out * axis->stride - axis->pad + tap * axis->dilation;
}

RC_INLINE int rc_inside(const rc_axis *axis, int in) { return in >= 0 && in < axis->in; }

/* The input pixels that `count` output pixels in a row reach over. */
RC_INLINE int rc_reach(const rc_axis *axis, int count) {
    return (count - 1) * axis->stride + (axis->size - 1) * axis->dilation + 1;
}

/* Whether `count` output pixels from `x` on take in no padding. */
RC_INLINE int rc_within(const rc_axis *axis, int x, int count) {
    return rc_tap(axis, x, 0) >= 0 && rc_tap(axis, x, 0) + rc_reach(axis, count) <= axis->in;
}

/* The input row under a tap of output row `y`. NULL in the padding, and past this call's rows. */
RC_INLINE const void *rc_tap_row(const rc_window *window, const rc_call *call, int y, int tap) {
    const rc_axis *down = &window->down;
    const int in = rc_tap(down, y % down->out, tap);
    if (y >= call->end || !rc_inside(down, in)) return NULL;
    return rc_row(&call->in[0], y / down->out * down->in + in);
}

/* Which of the `count` pixels from `x` on lie inside the row. */
RC_INLINE rc_span rc_overlap(const rc_axis *across, const void *row, int x, int count) {
    const int from = rc_least(rc_most(-x, 0), count);
    const rc_span span = {from, row ? rc_most(rc_least(across->in - x, count), from) : from};
    return span;
}

#endif
