/* Float 3x3 convolution with stride 2, in 25 multiplications for 2x2 pixels rather than 36.
 *
 * Along each axis the outer taps are Winograd's F(2, 2), and the middle one is left as it is:
 *
 *     y0 = w0 (x0 - x2) + w1 x1 + (w0 + w2) x2
 *     y1 =                        (w0 + w2) x2 + w1 x3 + w2 (x4 - x2)
 *
 * So a patch of 5x5 pixels is transformed into as many points, in three parts along each axis: the
 * first pixel's, the shared one and the second pixel's. The weights are packed as for conv.h, and a
 * block's are transformed into 4x4 taps as they are needed.
 */
#ifndef RC_WINOGRAD_STRIDED_H
#define RC_WINOGRAD_STRIDED_H

#include "winograd.h"

typedef rc_winograd_form rc_winograd_strided_form;

enum { RC_FIRST_PART, RC_SHARED_PART, RC_SECOND_PART };

/* Writes a patch's 25 points, `pitch` vectors apart. `counted` is as in winograd.h. */
RC_INLINE void rc_strided_patch(const rc_window *window, const rc_call *call, int y, int x,
                                float *spare, rc_vec *to, int pitch, int counted) {
    const int channels = window->in_channels, depth = rc_groups(channels, RC_LANES);
    const float *lines[5];
    RC_ROLLED for (int at = 0; at < 5; at++) {
        const int in = rc_tap(&window->down, y, at);
        const int needed = (at < 3 || y + 1 < call->end) && rc_inside(&window->down, in);
        lines[at] = rc_line(window, needed ? rc_row(&call->in[0], in) : NULL,
                            rc_tap(&window->across, x, 0), 5, 0, spare + at * 5 * channels);
    }
    RC_ROLLED for (int v = 0; v < depth; v++) {
        rc_vec middle[5];
        RC_UNROLLED for (int nth = 0; nth < 5; nth++) {
            const int row = (nth + 2) % 5; /* The middle row comes first. */
            rc_vec points[5];
            RC_UNROLLED for (int at = 0; at < 5; at++)
                points[at] = rc_load_at(lines[row] + at * channels, v * RC_LANES, counted);
            points[0] -= points[2];
            points[4] -= points[2];
            RC_UNROLLED for (int at = 0; at < 5; at++) {
                if (row == 2) middle[at] = points[at];
                to[(5 * row + at) * pitch + v] = row % 4 ? points[at] : points[at] - middle[at];
            }
        }
    }
}

RC_SHARED void rc_strided_whole_patch(const rc_window *window, const rc_call *call, int y, int x,
                                      float *spare, rc_vec *to, int pitch) {
    rc_strided_patch(window, call, y, x, spare, to, pitch, RC_LANES);
}

/* The fourth tap along each axis is the sum of the first and the third. */
RC_INLINE void rc_strided_weights(const rc_winograd_strided_form *form, const void *packed,
                                  rc_vec *to) {
    const int count = form->window.in_channels * form->tile.vectors;
    RC_ROLLED for (int at = 0; at < count; at++) {
        rc_vec taps[4][3];
        RC_UNROLLED for (int row = 0; row < 4; row++) {
            RC_UNROLLED for (int x = 0; x < 3; x++) {
                taps[row][x] = row == 3 ? taps[0][x] + taps[2][x]
                                        : rc_weights(packed, (3 * row + x) * count + at, form->half);
                to[(4 * row + x) * (count + 1) + at] = taps[row][x];
            }
            to[(4 * row + 3) * (count + 1) + at] = taps[row][0] + taps[row][2];
        }
    }
}

/* Adds the products of the points that lie in these parts of the two axes. */
RC_INLINE void rc_strided_part(const rc_winograd_strided_form *form, rc_vec *sums,
                               const rc_vec *points, const rc_vec *weights, int down, int across) {
    static const unsigned char starts[] = {0, 2, 3, 5}, taps[] = {0, 1, 3, 1, 2};
    const int channels = form->window.in_channels, depth = rc_groups(channels, RC_LANES);
    RC_ROLLED for (int y = starts[down]; y < starts[down + 1]; y++)
        RC_ROLLED for (int x = starts[across]; x < starts[across + 1]; x++) {
            const float *line = (const float *)(points + (5 * y + x) * form->tile.wide * depth);
            const int tap = 4 * taps[y] + taps[x];
            rc_multiply(sums, form->tile, &line, 0, depth * RC_LANES, channels,
                        weights + tap * (channels * form->tile.vectors + 1), 0, 0, NULL);
        }
}

/* Computes a block of channels of a tile, whose patches from `first` up to `end` are real. */
RC_INLINE void rc_strided_tile(const rc_winograd_strided_form *form, const rc_call *call,
                               const rc_vec *points, const rc_vec *weights, const void *bias,
                               int channel, int first, int end) {
    const int vectors = form->tile.vectors, count = form->tile.wide * vectors;
    const int channels = form->window.out_channels, width = form->window.across.out;
    rc_vec *centre = (rc_vec *)call->scratch, *sides = centre + count;
    rc_vec sums[RC_MOST_SUMS];

    /* A pixel is its corner + two sides + the centre, which has the bias. So each side starts from
     * half of the centre. */
    rc_free_registers();
    RC_UNROLLED for (int at = 0; at < count; at++) sums[at] = rc_weights(bias, at % vectors, 0);
    rc_strided_part(form, sums, points, weights, RC_SHARED_PART, RC_SHARED_PART);
    RC_UNROLLED for (int at = 0; at < count; at++) centre[at] = sums[at] * 0.5f;

    /* The sides are the top, the bottom, the left and the right. */
    RC_ROLLED for (int side = 0; side < 4; side++) {
        const int own = side % 2 ? RC_SECOND_PART : RC_FIRST_PART;
        rc_free_registers();
        RC_UNROLLED for (int at = 0; at < count; at++) sums[at] = centre[at];
        rc_strided_part(form, sums, points, weights, side < 2 ? own : RC_SHARED_PART,
                        side < 2 ? RC_SHARED_PART : own);
        RC_UNROLLED for (int at = 0; at < count; at++) sides[side * count + at] = sums[at];
    }

    RC_ROLLED for (int corner = 0; corner < 4; corner++) {
        const int down = corner / 2, across = corner % 2, in_row = rc_groups(width, 2);
        rc_free_registers();
        RC_UNROLLED for (int at = 0; at < count; at++)
            sums[at] = sides[down * count + at] + sides[(2 + across) * count + at];
        rc_strided_part(form, sums, points, weights, 2 * down, 2 * across);
        RC_UNROLLED for (int p = 0; p < form->tile.wide; p++) {
            const int y = call->first + (first + p) / in_row * 2 + down;
            const int x = (first + p) % in_row * 2 + across;
            if (first + p >= end || y >= call->end || x >= width) continue;
            const rc_pixel pixel = rc_pixel_at(&form->finish, call, y, x * channels);
            RC_UNROLLED for (int v = 0; v < vectors; v++)
                if (channels % (vectors * RC_LANES) == 0 || channel + v * RC_LANES < channels)
                    rc_store_finished(&form->finish, pixel, 0, channel + v * RC_LANES, channels,
                                      sums[p * vectors + v]);
        }
    }
}

RC_INLINE void rc_winograd_strided(const rc_winograd_strided_form *form, const rc_call *call) {
    const rc_window *window = &form->window;
    const int wide = form->tile.wide, block = form->tile.vectors * RC_LANES;
    const int depth = rc_groups(window->in_channels, RC_LANES);
    const size_t block_bytes =
        rc_block_bytes(block, (size_t)block * 9 * window->in_channels * (form->half ? 2 : 4));
    /* The scratch memory holds five tiles of sums, the points as [tile][point][patch][depth], and
     * the 4x4 taps. Before those are written, their room is rc_line's. */
    rc_vec *points = (rc_vec *)call->scratch + 5 * wide * form->tile.vectors;
    rc_vec *weights = points + 25 * form->patches * depth;

    const int across = rc_groups(window->across.out, 2);
    const int total = across * rc_groups(call->end - call->first, 2);
    rc_span patches = {0, total}, channels = {0, window->out_channels};
    if (total >= wide * call->threads) patches = rc_share(call, total, wide);
    else channels = rc_share(call, window->out_channels, block);

    for (int first = patches.from; first < patches.to; first += form->patches) {
        const int count = rc_least(form->patches, patches.to - first);
        RC_ROLLED for (int at = 0; at < rc_groups(count, wide) * wide; at++) {
            const int patch = first + rc_least(at, count - 1); /* leaves no stray values in a tile */
            const int y = call->first + patch / across * 2, x = patch % across * 2;
            rc_vec *to = points + (at / wide * 25 * wide + at % wide) * depth;
            if (window->in_channels % RC_LANES)
                rc_strided_patch(window, call, y, x, (float *)weights, to, wide * depth,
                                 window->in_channels);
            else rc_strided_whole_patch(window, call, y, x, (float *)weights, to, wide * depth);
        }
        RC_ROLLED for (int channel = channels.from; channel < channels.to; channel += block) {
            const unsigned char *bias = call->weights + channel / block * block_bytes;
            rc_strided_weights(form, bias + block * sizeof(float), weights);
            RC_ROLLED for (int at = 0; at < count; at += wide)
                rc_strided_tile(form, call, points + 25 * at * depth, weights, bias, channel,
                                first + at, first + count);
        }
    }
}

#endif
