/* Float convolution of any shape, with its bias and activation. A dense layer is one too.
 *
 * For each block of output channels, the weights are a bias and then [down][across][in][block].
 */
#ifndef RC_CONV_H
#define RC_CONV_H

#include "finish.h"
#include "product.h"

typedef struct {
    rc_window window;
    rc_tile tile;
    rc_finish finish;
    int bytes; /* the input is uint8 */
    int tiles; /* side by side, whose input is fetched at once */
    int half;
    int widens_once; /* as in pointwise.h. The staged input then follows the weights */
} rc_conv_form;

RC_INLINE void rc_conv_block(const rc_conv_form *form, const rc_call *call, int y, int x,
                             int channel, const float *const *lines, int skipped, int is_first) {
    const rc_window *window = &form->window;
    const rc_tile tile = form->tile;
    const int block = tile.vectors * RC_LANES, pixels = tile.high * tile.wide;
    /* Without dilation, the taps of a row are one run of values. */
    const int runs = window->across.dilation == 1 ? 1 : window->across.size;
    const int depth = window->across.size * window->in_channels / runs;
    const size_t run_bytes = (size_t)depth * block * (form->half ? 2 : 4);
    const size_t block_bytes = rc_block_bytes(block, run_bytes * runs * window->down.size);
    const unsigned char *weights = call->weights + channel / block * block_bytes;

    rc_free_registers();
    rc_vec sums[RC_MOST_SUMS];
    RC_UNROLLED for (int at = 0; at < pixels * tile.vectors; at++)
        sums[at] = rc_weights(weights, at % tile.vectors, 0);
    weights += block * sizeof(float);
    RC_ROLLED for (int run = 0; run < window->down.size * runs; run++) {
        const float *const *own = lines + run / runs * tile.high;
        const int tap = skipped * window->across.stride + run % runs * window->across.dilation;
        const int at = tap * window->in_channels;
        const int pitch = window->across.stride * window->in_channels;
        rc_vec *widened = (rc_vec *)call->scratch;
        if (RC_WIDENS_ONCE(form)) widened += run * depth * tile.vectors;
        if (RC_WIDENS_ONCE(form) && !is_first)
            rc_multiply(sums, tile, own, at, pitch, depth, widened, 0, 0, NULL);
        else
            rc_multiply(sums, tile, own, at, pitch, depth, weights + run * run_bytes, form->half,
                        RC_WIDENS_ONCE(form), widened);
    }

    const int channels = window->out_channels, width = window->across.out;
    RC_UNROLLED for (int row = 0; row < tile.high; row++) {
        if (row && y + row >= call->end) continue;
        const rc_pixel pixel = rc_pixel_at(&form->finish, call, y + row, x * channels);
        RC_UNROLLED for (int at = 0; at < tile.wide * tile.vectors; at++) {
            const int column = at / tile.vectors, first = channel + at % tile.vectors * RC_LANES;
            if ((width % tile.wide == 0 || x + column < width) &&
                (channels % block == 0 || first < channels))
                rc_store_finished(&form->finish, pixel, column * channels, first, channels,
                                  sums[row * tile.wide * tile.vectors + at]);
        }
    }
}

/* Computes the channels from `from` up to `to`, of this thread's pixels. */
RC_INLINE void rc_conv_channels(const rc_conv_form *form, const rc_call *call, int from, int to) {
    const rc_window *window = &form->window;
    const rc_tile tile = form->tile;
    const rc_span columns = rc_share(call, window->across.out, tile.wide);
    const int run = form->tiles * tile.wide, reach = rc_reach(&window->across, run);
    const int count = window->down.size * tile.high;
    const int depth = window->down.size * window->across.size * window->in_channels;
    float *spare = (float *)call->scratch;
    if (RC_WIDENS_ONCE(form)) spare += depth * tile.vectors * RC_LANES;
    for (int y = call->first; y < call->end; y += tile.high) {
        const void *rows[RC_MOST_LINES];
        for (int at = 0; at < count; at++)
            rows[at] = rc_tap_row(window, call, y + at % tile.high, at / tile.high);
        for (int x = columns.from; x < columns.to; x += run) {
            const float *lines[RC_MOST_LINES];
            RC_ROLLED for (int at = 0; at < count; at++)
                lines[at] = rc_line(window, rows[at], rc_tap(&window->across, x, 0), reach,
                                    form->bytes, spare + at * reach * window->in_channels);
            const int starts = form->tiles == 1 ? 1 : rc_least(run, columns.to - x);
            RC_ROLLED for (int in = 0; in < starts; in += tile.wide)
                RC_ROLLED for (int at = from; at < to; at += tile.vectors * RC_LANES)
                    rc_conv_block(form, call, y, x + in, at, lines, in,
                                  y == call->first && x + in == columns.from);
        }
    }
}

RC_INLINE void rc_conv(const rc_conv_form *form, const rc_call *call) {
    const int channels = form->window.out_channels, block = form->tile.vectors * RC_LANES;
    if (!RC_WIDENS_ONCE(form)) rc_conv_channels(form, call, 0, channels);
    else RC_ROLLED for (int at = 0; at < channels; at += block)
        rc_conv_channels(form, call, at, at + block);
}

#endif
