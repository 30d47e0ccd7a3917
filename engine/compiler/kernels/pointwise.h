/* Float 1x1 convolution. A tile runs on from one row into the next, so short rows waste nothing.
 * The weights are as in conv.h. */
#ifndef RC_POINTWISE_H
#define RC_POINTWISE_H

#include "finish.h"
#include "product.h"

typedef struct {
    rc_window window;
    rc_tile tile; /* each of its pixels counts as a row */
    rc_finish finish;
    int half;
    int widens_once; /* A block's first tile leaves its weights in the scratch memory, as FP32. */
} rc_pointwise_form;

/* Only AVX-512's registers have room for a tile's sums and for a gate's constants. */
RC_INLINE int rc_gates_later(const rc_pointwise_form *form) {
    return form->finish.gate && RC_LANES < 16;
}

RC_INLINE void rc_pointwise_block(const rc_pointwise_form *form, const rc_call *call, int channel,
                                  const float *const *ins, const rc_pixel *outs, int is_first) {
    const rc_tile tile = form->tile;
    const int block = tile.vectors * RC_LANES, depth = form->window.in_channels;
    const int channels = form->window.out_channels;
    const size_t block_bytes = rc_block_bytes(block, (size_t)block * depth * (form->half ? 2 : 4));
    const unsigned char *weights = call->weights + channel / block * block_bytes;
    rc_free_registers();
    rc_vec sums[RC_MOST_SUMS];
    RC_UNROLLED for (int at = 0; at < tile.high * tile.vectors; at++)
        sums[at] = rc_weights(weights, at % tile.vectors, 0);
    if (RC_WIDENS_ONCE(form) && !is_first)
        rc_multiply(sums, tile, ins, 0, 0, depth, call->scratch, 0, 0, NULL);
    else
        rc_multiply(sums, tile, ins, 0, 0, depth, weights + block * sizeof(float), form->half,
                    RC_WIDENS_ONCE(form), (rc_vec *)call->scratch);
    RC_UNROLLED for (int at = 0; at < tile.high * tile.vectors; at++) {
        const int first = channel + at % tile.vectors * RC_LANES;
        const rc_pixel pixel = outs[at / tile.vectors];
        if (channels % block && first >= channels) continue;
        if (rc_gates_later(form)) rc_store_at(pixel.out, first, channels, sums[at]);
        else rc_store_finished(&form->finish, pixel, 0, first, channels, sums[at]);
    }
}

RC_INLINE void rc_pointwise_gates(const rc_pointwise_form *form, const rc_pixel *outs, int pixels) {
    const int channels = form->window.out_channels;
    RC_ROLLED for (int p = 0; p < pixels; p++)
        RC_IN_FOURS for (int at = 0; at < channels; at += RC_LANES)
            rc_store_finished(&form->finish, outs[p], 0, at, channels,
                              rc_load_at(outs[p].out, at, channels));
}

/* Computes the channels from `from` up to `to`, of this thread's pixels. */
RC_INLINE void rc_pointwise_channels(const rc_pointwise_form *form, const rc_call *call, int from,
                                     int to) {
    const rc_window *window = &form->window;
    const int width = window->across.out, count = form->tile.high;
    const rc_span pixels = rc_share(call, (call->end - call->first) * width, count);
    for (int first = pixels.from; first < pixels.to; first += count) {
        const float *ins[RC_MOST_SUMS];
        rc_pixel outs[RC_MOST_SUMS];
        /* The last tile does its last pixel over again, in place of those that it lacks. */
        RC_UNROLLED for (int p = 0; p < count; p++) {
            const int at = rc_least(first + p, pixels.to - 1), y = call->first + at / width;
            ins[p] = (const float *)rc_row(&call->in[0], y) + at % width * window->in_channels;
            outs[p] = rc_pixel_at(&form->finish, call, y, at % width * window->out_channels);
        }
        RC_ROLLED for (int at = from; at < to; at += form->tile.vectors * RC_LANES)
            rc_pointwise_block(form, call, at, ins, outs, first == pixels.from);
        if (rc_gates_later(form) && to >= window->out_channels)
            rc_pointwise_gates(form, outs, rc_least(count, pixels.to - first));
    }
}

RC_INLINE void rc_pointwise(const rc_pointwise_form *form, const rc_call *call) {
    const int channels = form->window.out_channels, block = form->tile.vectors * RC_LANES;
    if (!RC_WIDENS_ONCE(form)) rc_pointwise_channels(form, call, 0, channels);
    else RC_ROLLED for (int at = 0; at < channels; at += block)
        rc_pointwise_channels(form, call, at, at + block);
}

#endif
