/* Float depthwise convolution. The weights are a bias and then [down][across], each of whole
 * vectors of channels. */
#ifndef RC_DEPTHWISE_H
#define RC_DEPTHWISE_H

#include "finish.h"
#include "window.h"

typedef struct {
    rc_window window;
    rc_finish finish;
    int pixels; /* side by side, whose sums stay in registers */
} rc_depthwise_form;

/* Each input is loaded once, for all the pixels that take it. `at_edge` says that some may lie in
 * the padding. */
RC_INLINE void rc_depthwise_pixels(const rc_depthwise_form *form, const rc_call *call,
                                   const void *const *rows, rc_pixel out, int x, int at_edge) {
    const rc_axis *across = &form->window.across;
    const int channels = form->window.in_channels, depth = rc_groups(channels, RC_LANES);
    const int pixels = form->pixels, left = rc_tap(across, x, 0);
    RC_ROLLED for (int v = 0; v < depth; v++) {
        rc_vec sums[RC_DEPTHWISE_PIXELS];
        RC_UNROLLED for (int p = 0; p < pixels; p++) sums[p] = rc_weights(call->weights, v, 0);
        RC_ROLLED for (int row = 0; row < form->window.down.size; row++) {
            if (!rows[row]) continue;
            const float *weights = (const float *)call->weights + v * RC_LANES;
            weights += (1 + row * across->size) * depth * RC_LANES;
            RC_UNROLLED for (int at = 0; at < rc_reach(across, pixels); at++) {
                if (at_edge && !rc_inside(across, left + at)) continue;
                const float *pixel = (const float *)rows[row] + (left + at) * channels;
                const rc_vec in = rc_load_at(pixel, v * RC_LANES, channels);
                RC_UNROLLED for (int p = 0; p < pixels; p++) {
                    const int apart = at - p * across->stride, tap = apart / across->dilation;
                    if (apart >= 0 && apart % across->dilation == 0 && tap < across->size)
                        sums[p] += in * rc_weights(weights, tap * depth, 0);
                }
            }
        }
        RC_UNROLLED for (int p = 0; p < pixels; p++)
            if (across->out % pixels == 0 || x + p < across->out)
                rc_store_finished(&form->finish, out, (x + p) * channels, v * RC_LANES, channels,
                                  sums[p]);
    }
}

RC_INLINE void rc_depthwise(const rc_depthwise_form *form, const rc_call *call) {
    const rc_axis *across = &form->window.across;
    const rc_span columns = rc_share(call, across->out, form->pixels);
    const int last = (across->out - 1) / form->pixels * form->pixels;
    for (int y = call->first; y < call->end; y++) {
        const void *rows[RC_MOST_LINES];
        const rc_pixel out = rc_pixel_at(&form->finish, call, y, 0);
        for (int at = 0; at < form->window.down.size; at++)
            rows[at] = rc_tap_row(&form->window, call, y, at);
        for (int x = columns.from; x < columns.to; x += form->pixels) {
            /* Where x is a constant, the compiler drops the tests for the padding. */
            if (x == 0) rc_depthwise_pixels(form, call, rows, out, 0, 1);
            else if (x == last) rc_depthwise_pixels(form, call, rows, out, last, 1);
            else if (rc_within(across, x, form->pixels))
                rc_depthwise_pixels(form, call, rows, out, x, 0);
            else rc_depthwise_pixels(form, call, rows, out, x, 1);
        }
    }
}

#endif
