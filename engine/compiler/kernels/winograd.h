/* Float 3x3 convolution with stride 1 by Winograd's F(4x4, 3x3): a quarter of the multiplications.
 *
 * A patch of 6x6 pixels is turned into 36 points, each point is one matrix product over the
 * channels, and the results turn back into 4x4 pixels. Turned weights would take four times the
 * memory, so they are packed as for conv.h and turned as they are needed, six points at a time.
 */
#ifndef RC_WINOGRAD_H
#define RC_WINOGRAD_H

#include "finish.h"
#include "product.h"

typedef struct {
    rc_window window;
    rc_tile tile; /* its pixels are patches */
    rc_finish finish;
    int patches; /* at once: a multiple of the tile's width */
    int half;
} rc_winograd_form;

RC_INLINE void rc_turn_input(const rc_vec *d, int step, rc_vec *to, int to_step) {
    const rc_vec a = d[4 * step] - 4.0f * d[2 * step], b = d[3 * step] - 4.0f * d[step];
    const rc_vec c = d[4 * step] - d[2 * step], e = d[3 * step] - d[step];
    to[0] = 4.0f * (d[0] - d[2 * step]) + c;
    to[to_step] = a + b;
    to[2 * to_step] = a - b;
    to[3 * to_step] = c + 2.0f * e;
    to[4 * to_step] = c - 2.0f * e;
    to[5 * to_step] = (d[5 * step] - d[3 * step]) - 4.0f * e;
}

/* The usual matrix's rows without their factors, which rc_turn_back applies. */
RC_INLINE rc_vec rc_turn_weights(int point, rc_vec a, rc_vec b, rc_vec c) {
    switch (point) {
    case 0: return a;
    case 1: return (a + c) + b;
    case 2: return (a + c) - b;
    case 3: return (a + 4.0f * c) + 2.0f * b;
    case 4: return (a + 4.0f * c) - 2.0f * b;
    default: return c;
    }
}

/* Six times too large. */
RC_INLINE void rc_turn_back(const rc_vec *m, int step, rc_vec *to, int to_step) {
    const rc_vec a = m[step] + m[2 * step], b = m[step] - m[2 * step];
    const rc_vec c = m[3 * step] + m[4 * step], d = m[3 * step] - m[4 * step];
    to[0] = 1.5f * m[0] + (0.25f * c - a);
    to[to_step] = 0.5f * d - b;
    to[2 * to_step] = c - a;
    to[3 * to_step] = 6.0f * m[5 * step] + (2.0f * d - b);
}

/* Where things lie in the scratch memory, in vectors. The odd one between two points keeps them
 * out of each other's cache sets. */
typedef struct {
    int depth, input_pitch, sum_pitch;
    rc_vec *inputs;  /* [point][patch][depth] */
    rc_vec *sums;    /* [point][patch][vectors] */
    rc_vec *weights; /* [6][in][vectors]; before that, rc_line's spare room */
} rc_bench;

/* rc_load_at takes a constant count: `counted` is the channels, or RC_LANES for whole vectors. */
RC_INLINE void rc_winograd_patch(const rc_window *window, const rc_call *call,
                                 const rc_bench *bench, int y, int x, rc_vec *to, int counted) {
    const int channels = window->in_channels;
    const float *lines[6];
    RC_ROLLED for (int at = 0; at < 6; at++) {
        const int in = rc_tap(&window->down, y, at);
        const int needed = y + at < call->end + 2 && rc_inside(&window->down, in);
        lines[at] = rc_line(window, needed ? rc_row(&call->in[0], in) : NULL,
                            rc_tap(&window->across, x, 0), 6, 0,
                            (float *)bench->weights + at * 6 * channels);
    }
    RC_ROLLED for (int v = 0; v < bench->depth; v++) {
        rc_vec turned[36];
        RC_UNROLLED for (int row = 0; row < 6; row++) {
            rc_vec pixels[6];
            RC_UNROLLED for (int at = 0; at < 6; at++)
                pixels[at] = rc_load_at(lines[row] + at * channels, v * RC_LANES, counted);
            rc_turn_input(pixels, 1, turned + 6 * row, 1);
        }
        RC_UNROLLED for (int at = 0; at < 6; at++)
            rc_turn_input(turned + at, 6, to + at * bench->input_pitch + v, 6 * bench->input_pitch);
    }
}

RC_SHARED void rc_winograd_whole_patch(const rc_window *window, const rc_call *call,
                                       const rc_bench *bench, int y, int x, rc_vec *to) {
    rc_winograd_patch(window, call, bench, y, x, to, RC_LANES);
}

RC_INLINE void rc_winograd_row(const void *packed, int half, int count, int row, rc_vec *to) {
    RC_ROLLED for (int at = 0; at < count; at++) {
        rc_vec taps[3];
        RC_UNROLLED for (int x = 0; x < 3; x++)
            taps[x] = rc_turn_weights(row, rc_weights(packed, x * count + at, half),
                                      rc_weights(packed, (3 + x) * count + at, half),
                                      rc_weights(packed, (6 + x) * count + at, half));
        RC_UNROLLED for (int x = 0; x < 6; x++)
            to[x * count + at] = rc_turn_weights(x, taps[0], taps[1], taps[2]);
    }
}

/* Transforms `count` vectors of each tap into one row of points. */
RC_SHARED void rc_winograd_weights(const void *packed, int half, int count, int row, rc_vec *to) {
    RC_UNROLLED for (int fixed = 0; fixed < 6; fixed++) {
        if (fixed == row && half) rc_winograd_row(packed, 1, count, fixed, to);
        if (fixed == row && !half) rc_winograd_row(packed, 0, count, fixed, to);
    }
}

RC_INLINE void rc_winograd_point(const rc_winograd_form *form, const rc_bench *bench, int point,
                                 int patches) {
    const rc_tile tile = form->tile;
    const int channels = form->window.in_channels, count = tile.wide * tile.vectors;
    RC_ROLLED for (int patch = 0; patch < patches; patch += tile.wide) {
        const float *line =
            (const float *)(bench->inputs + point * bench->input_pitch + patch * bench->depth);
        rc_free_registers();
        rc_vec sums[RC_MOST_SUMS];
        RC_UNROLLED for (int at = 0; at < count; at++) sums[at] = rc_splat(0);
        rc_multiply(sums, tile, &line, 0, bench->depth * RC_LANES, channels,
                    bench->weights + point % 6 * channels * tile.vectors, 0, 0, NULL);
        rc_vec *to = bench->sums + point * bench->sum_pitch + patch * tile.vectors;
        RC_UNROLLED for (int at = 0; at < count; at++) to[at] = sums[at];
    }
}

RC_INLINE void rc_winograd_pixels(const rc_winograd_form *form, const rc_call *call,
                                  const rc_vec *sums, int pitch, rc_vec bias, int y, int x,
                                  int channel) {
    const int channels = form->window.out_channels, width = form->window.across.out;
    rc_vec turned[24];
    RC_UNROLLED for (int at = 0; at < 6; at++)
        rc_turn_back(sums + at * pitch, 6 * pitch, turned + at, 6);
    RC_UNROLLED for (int row = 0; row < 4; row++) {
        if (y + row >= call->end) continue;
        const rc_pixel pixel = rc_pixel_at(&form->finish, call, y + row, x * channels);
        rc_vec pixels[4];
        rc_turn_back(turned + 6 * row, 1, pixels, 1);
        RC_UNROLLED for (int at = 0; at < 4; at++)
            if (width % 4 == 0 || x + at < width)
                rc_store_finished(&form->finish, pixel, at * channels, channel, channels,
                                  pixels[at] * (1.0f / 36) + bias);
    }
}

RC_INLINE void rc_winograd(const rc_winograd_form *form, const rc_call *call) {
    const rc_window *window = &form->window;
    const int vectors = form->tile.vectors, block = vectors * RC_LANES;
    const size_t block_bytes =
        rc_block_bytes(block, (size_t)block * 9 * window->in_channels * (form->half ? 2 : 4));
    rc_bench bench;
    bench.depth = rc_groups(window->in_channels, RC_LANES);
    bench.input_pitch = form->patches * bench.depth + 1;
    bench.sum_pitch = form->patches * vectors + 1;
    bench.inputs = (rc_vec *)call->scratch;
    bench.sums = bench.inputs + 36 * bench.input_pitch;
    bench.weights = bench.sums + 36 * bench.sum_pitch;

    /* Threads share the patches where each gets whole tiles of them, and else the channels. */
    const int across = rc_groups(window->across.out, 4);
    const int total = across * rc_groups(call->end - call->first, 4);
    rc_span patches = {0, total}, channels = {0, window->out_channels};
    if (total >= form->tile.wide * call->threads) patches = rc_share(call, total, form->tile.wide);
    else channels = rc_share(call, window->out_channels, block);

    for (int first = patches.from; first < patches.to; first += form->patches) {
        const int count = rc_least(form->patches, patches.to - first);
        RC_ROLLED for (int at = 0; at < rc_groups(count, form->tile.wide) * form->tile.wide; at++) {
            const int patch = first + rc_least(at, count - 1); /* leaves no stray values in a tile */
            const int y = call->first + patch / across * 4, x = patch % across * 4;
            rc_vec *to = bench.inputs + at * bench.depth;
            if (window->in_channels % RC_LANES)
                rc_winograd_patch(window, call, &bench, y, x, to, window->in_channels);
            else rc_winograd_whole_patch(window, call, &bench, y, x, to);
        }
        RC_ROLLED for (int channel = channels.from; channel < channels.to; channel += block) {
            const unsigned char *bias = call->weights + channel / block * block_bytes;
            const void *packed = bias + block * sizeof(float);
            RC_ROLLED for (int row = 0; row < 6; row++) {
                rc_winograd_weights(packed, form->half, window->in_channels * vectors, row,
                                    bench.weights);
                RC_ROLLED for (int at = 0; at < 6; at++)
                    rc_winograd_point(form, &bench, 6 * row + at, count);
            }
            RC_ROLLED for (int at = 0; at < count * vectors; at++) {
                const int patch = first + at / vectors, v = at % vectors;
                if (channel + v * RC_LANES < window->out_channels)
                    rc_winograd_pixels(form, call, bench.sums + at, bench.sum_pitch,
                                       rc_weights(bias, v, 0), call->first + patch / across * 4,
                                       patch % across * 4, channel + v * RC_LANES);
            }
        }
    }
}

#endif
