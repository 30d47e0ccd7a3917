/* Float 1x1 convolution. A tile runs on from one row into the next, so short rows waste nothing.
 * The weights are as in conv.h. */
#ifndef RC_POINTWISE_H
#define RC_POINTWISE_H

#include "gates.h"
#include "product.h"

typedef struct {
    rc_window window;
    rc_tile tile; /* each of its pixels counts as a row */
    rc_limits limits;
    rc_gate gate;
    int half;
} rc_pointwise_form;

RC_INLINE void rc_pointwise_block(const rc_pointwise_form *form, const rc_call *call, int channel,
                                  const float *const *ins, float *const *outs) {
    const rc_tile tile = form->tile;
    const int block = tile.vectors * RC_LANES, depth = form->window.in_channels;
    const int channels = form->window.out_channels;
    const size_t block_bytes = block * (sizeof(float) + (size_t)depth * (form->half ? 2 : 4));
    const unsigned char *weights = call->weights + channel / block * block_bytes;
    rc_vec sums[RC_MOST_SUMS];
    RC_UNROLLED for (int at = 0; at < tile.high * tile.vectors; at++)
        sums[at] = rc_weights(weights, at % tile.vectors, 0);
    rc_multiply(sums, tile, ins, 0, 0, depth, weights + block * sizeof(float), form->half);
    RC_UNROLLED for (int at = 0; at < tile.high * tile.vectors; at++) {
        const int first = channel + at % tile.vectors * RC_LANES;
        if (channels % block == 0 || first < channels)
            rc_store_at(outs[at / tile.vectors], first, channels, rc_clamp(sums[at], form->limits));
    }
}

/* It comes after the sums have left the registers, which have no room for both. */
RC_INLINE void rc_pointwise_gates(const rc_pointwise_form *form, float *const *outs, int pixels) {
    const int channels = form->window.out_channels;
    RC_ROLLED for (int p = 0; p < pixels; p++)
        RC_IN_FOURS for (int at = 0; at < channels; at += RC_LANES)
            rc_store_at(outs[p], at, channels,
                        rc_gated(rc_load_at(outs[p], at, channels), form->gate));
}

RC_INLINE void rc_pointwise(const rc_pointwise_form *form, const rc_call *call) {
    const rc_window *window = &form->window;
    const int width = window->across.out, count = form->tile.high;
    const rc_span pixels = rc_share(call, (call->end - call->first) * width, count);
    for (int first = pixels.from; first < pixels.to; first += count) {
        const float *ins[RC_MOST_SUMS];
        float *outs[RC_MOST_SUMS];
        /* The last tile does its last pixel over again, in place of those that it lacks. */
        RC_UNROLLED for (int p = 0; p < count; p++) {
            const int at = rc_least(first + p, pixels.to - 1), y = call->first + at / width;
            ins[p] = (const float *)rc_row(&call->in[0], y) + at % width * window->in_channels;
            outs[p] = (float *)rc_row(&call->out, y) + at % width * window->out_channels;
        }
        RC_ROLLED for (int at = 0; at < window->out_channels; at += form->tile.vectors * RC_LANES)
            rc_pointwise_block(form, call, at, ins, outs);
        if (form->gate) rc_pointwise_gates(form, outs, rc_least(count, pixels.to - first));
    }
}

#endif
