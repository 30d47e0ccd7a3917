/* INT8 depthwise convolution in plain C. The weights are 32-bit biases, multipliers and shifts, and
 * then [down][across][channels]. The scratch memory holds one pixel's sums. */
#ifndef RC_DEPTHWISE_INT8_H
#define RC_DEPTHWISE_INT8_H

#include "fixed_point.h"
#include "window.h"

typedef struct {
    rc_window window;
    rc_steps steps;
    int zero_point; /* the input's */
} rc_depthwise_int8_form;

RC_INLINE void rc_add_products(int32_t *restrict sums, const int8_t *restrict in, int zero_point,
                               const int8_t *restrict weights, int count) {
    for (int at = 0; at < count; at++) sums[at] += (int16_t)((in[at] - zero_point) * weights[at]);
}

RC_INLINE void rc_depthwise_int8(const rc_depthwise_int8_form *form, const rc_call *call) {
    const rc_axis *across = &form->window.across;
    const int channels = form->window.in_channels;
    const rc_span columns = rc_share(call, across->out, 1);
    const int32_t *head = (const int32_t *)call->weights;
    const int8_t *weights = (const int8_t *)(head + 3 * channels);
    int32_t *sums = (int32_t *)call->scratch;
    for (int y = call->first; y < call->end; y++) {
        for (int x = columns.from; x < columns.to; x++) {
            memcpy(sums, head, (size_t)channels * sizeof *sums);
            RC_ROLLED for (int down = 0; down < form->window.down.size; down++) {
                const int8_t *row = rc_tap_row(&form->window, call, y, down);
                RC_ROLLED for (int tap = 0; tap < across->size; tap++)
                    if (row && rc_inside(across, rc_tap(across, x, tap)))
                        rc_add_products(sums, row + rc_tap(across, x, tap) * channels,
                                        form->zero_point,
                                        weights + (down * across->size + tap) * channels, channels);
            }
            rc_requantise((int8_t *)rc_row(&call->out, y) + x * channels, sums, channels,
                          head + channels, channels, form->steps, 0);
        }
    }
}

#endif
