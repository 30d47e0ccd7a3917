/* INT8 convolution of any shape, and dense layers.
 *
 * For each block of output channels, the weights are 32-bit biases, multipliers and shifts, and
 * then [down][across * depth / RC_DEPTH][vector], each in the order that dot.h takes it. The biases
 * allow for the input's zero point.
 */
#ifndef RC_CONV_INT8_H
#define RC_CONV_INT8_H

#include "dot.h"
#include "requantise.h"
#include "window.h"

typedef struct {
    rc_window window;
    rc_tile tile;
    rc_steps steps;
    int zero_point; /* the input's */
    int raises;     /* some channel's factor is a half or more, or 0 */
    int dense;
    int tiles; /* side by side, whose input is staged at once */
    int rows;  /* of the output, likewise: a multiple of the tile's height */
    int apart; /* staged lines from one such row's first tap to the next one's */
    int depth; /* channels of a staged pixel, with any that pad it */
} rc_conv_int8_form;

RC_INLINE void rc_int8_pad(const rc_conv_int8_form *form, rc_input *to, int from, int end) {
    RC_ROLLED for (int pixel = from; pixel < end; pixel++)
        for (int at = 0; at < form->depth; at++)
            to[pixel * form->depth + at] = (rc_input)(form->zero_point + RC_INPUT_OFFSET);
}

/* `count` pixels of a row from `x` on, padded. */
RC_INLINE void rc_int8_line(const rc_conv_int8_form *form, const int8_t *restrict row, int x,
                            int count, rc_input *restrict to) {
    const int channels = form->window.in_channels, depth = form->depth;
    const rc_span inside = rc_overlap(&form->window.across, row, x, count);
    rc_int8_pad(form, to, 0, depth > channels ? inside.to : inside.from);
    rc_int8_pad(form, to, inside.to, count);
    if (depth == channels) {
        for (int at = inside.from * channels; at < inside.to * channels; at++)
            to[at] = (rc_input)(row[x * channels + at] + RC_INPUT_OFFSET);
        return;
    }
    for (int pixel = inside.from; pixel < inside.to; pixel++)
        for (int at = 0; at < channels; at++)
            to[pixel * depth + at] = (rc_input)(row[(x + pixel) * channels + at] + RC_INPUT_OFFSET);
}

#ifdef RC_REQUANTISES_VECTORS
/* One vector of channels, for each of a tile's pixels. */
RC_INLINE void rc_conv_int8_store(const rc_conv_int8_form *form, const rc_call *call, int y, int x,
                                  int channel, const int32_t *totals, const rc_ints *head) {
    const rc_tile tile = form->tile;
    const int channels = form->window.out_channels, width = form->window.across.out;
    const rc_scales scales =
        rc_scales_of(head[tile.vectors], head[2 * tile.vectors], form->raises, &form->steps);
    const int rows = rc_least(tile.high, call->end - y);
    RC_ROLLED for (int row = 0; row < rows; row++) {
        int8_t *out = (int8_t *)rc_row(&call->out, y + row) + x * channels + channel;
        RC_UNROLLED for (int p = 0; p < tile.wide; p++) {
            if (width % tile.wide && x + p >= width) continue;
            const rc_vec sums = rc_load(totals + (row * tile.wide + p) * tile.vectors * RC_LANES);
            const rc_ints values = rc_scaled(rc_bits(sums), &scales);
            if (channels % RC_LANES == 0 || channel + RC_LANES <= channels)
                rc_store_steps(out + p * channels, values, form->steps, RC_LANES);
            else
                rc_store_steps(out + p * channels, values, form->steps, channels % RC_LANES);
        }
    }
}
#endif

#ifdef RC_DOT_SMMLA
enum { RC_PAIR = 2 };

RC_INLINE void rc_swap_pairs(rc_ints *sums, rc_tile tile) {
    RC_UNROLLED for (int p = 0; p < tile.high * tile.wide; p += 2)
        RC_UNROLLED for (int v = 0; v < tile.vectors; v++)
            rc_swap_pair(sums + p * tile.vectors + v, sums + (p + 1) * tile.vectors + v);
}
#else
enum { RC_PAIR = 1 };
#endif

/* Adds RC_DEPTH products to each of a tile's sums. */
RC_INLINE void rc_conv_int8_products(const rc_conv_int8_form *form, rc_ints *sums,
                                     const rc_input *in, const int8_t *weights, int down) {
    const rc_tile tile = form->tile;
    const int pixels = tile.high * tile.wide, step = form->window.across.stride * form->depth;
    rc_factors factors[8];
    RC_UNROLLED for (int v = 0; v < tile.vectors; v++)
        factors[v] = rc_dot_weights(weights + v * RC_LANES * RC_DEPTH);
#if defined(RC_DOT_SDOT) || defined(RC_DOT_SMLAL)
    rc_group groups[RC_MOST_SUMS];
    RC_UNROLLED for (int p = 0; p < pixels; p++)
        groups[p] = rc_dot_inputs(in + p / tile.wide * down + p % tile.wide * step);
    RC_UNROLLED for (int part = 0; part < RC_DOT_PARTS; part++)
        RC_UNROLLED for (int at = 0; at < pixels * tile.vectors; at++)
            sums[at] =
                rc_dot_part(sums[at], groups[at / tile.vectors], factors[at % tile.vectors], part);
#else
    RC_UNROLLED for (int p = 0; p < pixels; p += RC_PAIR) {
        const rc_input *own = in + p / tile.wide * down + p % tile.wide * step;
        RC_UNROLLED for (int v = 0; v < tile.vectors; v++) {
            rc_ints *sum = sums + p * tile.vectors + v;
#ifdef RC_DOT_SMMLA
            const int next = rc_least(p + 1, pixels - 1);
            rc_dot_pair(sum, sum + tile.vectors, own,
                        in + next / tile.wide * down + next % tile.wide * step, factors[v]);
#else
            *sum = rc_dot(*sum, own, factors[v]);
#endif
        }
    }
#endif
}

RC_INLINE void rc_conv_int8_block(const rc_conv_int8_form *form, const rc_call *call, int y, int x,
                                  int channel, const rc_input *staged, int pitch) {
    const rc_window *window = &form->window;
    const rc_axis *across = &window->across;
    const rc_tile tile = form->tile;
    const int block = tile.vectors * RC_LANES, pixels = tile.high * tile.wide;
    /* Without dilation, the taps of a row are one run of values. */
    const int runs = across->dilation == 1 ? 1 : across->size, depth = form->depth;
    const int length = rc_groups(across->size * depth / runs, RC_DEPTH) * RC_DEPTH;
    const int lane_bytes = 12 + window->down.size * runs * length;
    const size_t block_bytes = rc_groups(tile.vectors * lane_bytes, 4) * sizeof(rc_ints);
    const int32_t *head = (const int32_t *)(call->weights + channel / block * block_bytes);
    const int8_t *weights = (const int8_t *)(head + 3 * block);

    rc_free_registers();
    rc_ints sums[RC_MOST_SUMS];
    RC_UNROLLED for (int at = 0; at < rc_groups(pixels, RC_PAIR) * RC_PAIR * tile.vectors; at++)
        sums[at] = ((const rc_ints *)head)[at % tile.vectors];
#ifdef RC_DOT_SMMLA
    rc_swap_pairs(sums, tile);
#endif
    RC_ROLLED for (int run = 0; run < window->down.size * runs; run++) {
        const rc_input *in = staged + run / runs * pitch + run % runs * across->dilation * depth;
        /* After a ReLU, a row of padding is often staged as zeros, and adds nothing. */
        if (tile.high == 1 && form->zero_point + RC_INPUT_OFFSET == 0 &&
            !rc_inside(&window->down, rc_tap(&window->down, y % window->down.out, run / runs))) {
            weights += length * block;
            continue;
        }
        RC_ROLLED for (int k = 0; k < length; k += RC_DEPTH, weights += block * RC_DEPTH)
            rc_conv_int8_products(form, sums, in + k, weights, form->apart * pitch);
    }
#ifdef RC_DOT_SMMLA
    rc_swap_pairs(sums, tile);
#endif

    int32_t totals[RC_MOST_SUMS * RC_LANES];
    RC_UNROLLED for (int at = 0; at < pixels * tile.vectors; at++) {
        const rc_ints sum = rc_settled(sums[at]);
        memcpy(totals + at * RC_LANES, &sum, sizeof sum);
    }
    const int channels = window->out_channels;
#ifdef RC_REQUANTISES_VECTORS
    if (!form->dense) {
        const int vectors = rc_least(tile.vectors, rc_groups(channels - channel, RC_LANES));
        RC_ROLLED for (int v = 0; v < vectors; v++)
            rc_conv_int8_store(form, call, y, x, channel + v * RC_LANES, totals + v * RC_LANES,
                               (const rc_ints *)head + v);
        return;
    }
#endif
    const int count = channels % block ? rc_least(block, channels - channel) : block;
    RC_ROLLED for (int p = 0; p < pixels; p++) {
        const int row = y + p / tile.wide, column = x + p % tile.wide;
        if (row < call->end && column < across->out)
            rc_requantise((int8_t *)rc_row(&call->out, row) + column * channels + channel,
                          totals + p * block, count, head + block, block, form->steps, form->dense);
    }
}

/* All the tiles whose input is staged. Each block of weights serves them in turn. */
RC_INLINE void rc_conv_int8_tiles(const rc_conv_int8_form *form, const rc_call *call, int y, int x,
                                  int rows, int columns, int pitch) {
    const rc_tile tile = form->tile;
    const int step = form->window.across.stride * form->depth;
    const int staged = rc_groups(rows, tile.high) * rc_groups(columns, tile.wide);
    /* With this loop gone, gcc leaves a microcontroller's sums in its registers. */
    const int count = form->rows * form->tiles == 1 ? 1 : staged;
    RC_ROLLED for (int at = 0; at < form->window.out_channels; at += tile.vectors * RC_LANES) {
        for (int done = 0, row = 0, column = 0; done < count; done++) {
            const int skipped = row * form->apart * pitch + column * step;
            rc_conv_int8_block(form, call, y + row, x + column, at,
                               (const rc_input *)call->scratch + skipped, pitch);
            if ((column += tile.wide) >= columns) column = 0, row += tile.high;
        }
    }
}

RC_INLINE void rc_conv_int8(const rc_conv_int8_form *form, const rc_call *call) {
    const rc_window *window = &form->window;
    const rc_span columns = rc_share(call, window->across.out, form->tile.wide);
    const int run = form->tiles * form->tile.wide, reach = rc_reach(&window->across, run);
    const int pitch = reach * form->depth;
    for (int y = call->first; y < call->end; y += form->rows) {
        const int rows = form->rows == 1 ? 1 : rc_least(form->rows, call->end - y);
        for (int x = columns.from; x < columns.to; x += run) {
            RC_ROLLED for (int at = 0; at < (rows - 1) * form->apart + window->down.size; at++) {
                const int row = rc_least(at / form->apart, rows - 1);
                rc_int8_line(form, rc_tap_row(window, call, y + row, at - row * form->apart),
                             rc_tap(&window->across, x, 0), reach,
                             (rc_input *)call->scratch + at * pitch);
            }
            rc_conv_int8_tiles(form, call, y, x, rows, rc_least(run, columns.to - x), pitch);
        }
    }
}

#endif
