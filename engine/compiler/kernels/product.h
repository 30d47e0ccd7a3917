/* The heart of the float convolutions: a tile of sums that stays in registers. */
#ifndef RC_PRODUCT_H
#define RC_PRODUCT_H

#include "vector.h"
#include "window.h"

/* The size of a block's biases and weights. The next block's biases are aligned. */
RC_INLINE size_t rc_block_bytes(int channels, size_t weight_bytes) {
    return channels * sizeof(float) + (weight_bytes + 3) / 4 * 4;
}

/* Adds `depth` products to each sum. Pixel x of the tile's row y has its values from
 * lines[y][at + x * pitch] on. The weights are [depth][vectors]. */
RC_INLINE void rc_multiply(rc_vec *sums, rc_tile tile, const float *const *lines, int at, int pitch,
                           int depth, const void *weights, int half) {
    RC_ROLLED for (int k = 0; k < depth; k++) {
        rc_vec factors[8];
        RC_UNROLLED for (int v = 0; v < tile.vectors; v++)
            factors[v] = rc_weights(weights, k * tile.vectors + v, half);
        RC_UNROLLED for (int p = 0; p < tile.high * tile.wide; p++) {
            const float value = (lines[p / tile.wide] + at + k)[p % tile.wide * pitch];
            RC_UNROLLED for (int v = 0; v < tile.vectors; v++)
                sums[p * tile.vectors + v] += factors[v] * value;
        }
    }
}

/* `count` pixels of a row from `x` on, as floats. They are copied to `spare` only where they take
 * in padding or are bytes. */
RC_INLINE const float *rc_line(const rc_window *window, const void *row, int x, int count,
                               int bytes, float *spare) {
    const int channels = window->in_channels;
    if (row && x >= 0 && x + count <= window->across.in) {
        if (!bytes) return (const float *)row + x * channels;
        const uint8_t *restrict from = (const uint8_t *)row + x * channels;
        float *restrict to = spare;
        for (int at = 0; at < count * channels; at++) to[at] = from[at];
        return spare;
    }
    const rc_span inside = rc_overlap(&window->across, row, x, count);
    const int from = inside.from * channels, to = inside.to * channels;
    memset(spare, 0, (size_t)from * sizeof(float));
    memset(spare + to, 0, (size_t)(count * channels - to) * sizeof(float));
    if (bytes) {
        for (int at = from; at < to; at++) spare[at] = ((const uint8_t *)row)[x * channels + at];
    } else if (to > from) {
        memcpy(spare + from, (const float *)row + (x * channels + from),
               (size_t)(to - from) * sizeof(float));
    }
    return spare;
}

#endif
