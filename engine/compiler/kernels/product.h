/* The heart of the float convolutions: a tile of sums that stays in registers. */
#ifndef RC_PRODUCT_H
#define RC_PRODUCT_H

#include "vector.h"
#include "window.h"

/* Only AVX2 does so, which keeps its code out of a microcontroller's flash. */
#define RC_WIDENS_ONCE(form) (RC_LANES == 8 && (form)->widens_once)

/* The size of a block's biases and weights. The next block's biases are aligned. */
RC_INLINE size_t rc_block_bytes(int channels, size_t weight_bytes) {
    return channels * sizeof(float) + (weight_bytes + 3) / 4 * 4;
}

#ifdef RC_NEON
/* These are volatile, which keeps them in this order. gcc's own hoists every load, and spills. */
RC_INLINE rc_vec rc_load_in_order(const float *from) {
    rc_vec value;
    __asm__ volatile("ldr %q0, %1" : "=w"(value) : "m"(*(const float(*)[4])from));
    return value;
}

RC_INLINE rc_vec rc_add_lane(rc_vec sum, rc_vec factors, rc_vec values, int lane) {
#define RC_FMLA(n) \
    __asm__ volatile("fmla %0.4s, %1.4s, %2.s[" #n "]" : "+w"(sum) : "w"(factors), "w"(values))
    if (lane == 0) RC_FMLA(0);
    if (lane == 1) RC_FMLA(1);
    if (lane == 2) RC_FMLA(2);
    if (lane == 3) RC_FMLA(3);
#undef RC_FMLA
    return sum;
}

/* rc_multiply for a depth of four, with one load for each pixel. A vector of weights is replaced
 * as soon as it has been used, so that an in-order core doesn't wait for the next. */
RC_INLINE void rc_multiply_four(rc_vec *sums, rc_tile tile, const float *const *lines, int at,
                                int pitch, const float *weights) {
    rc_vec values[RC_MOST_SUMS], factors[8];
    RC_UNROLLED for (int v = 0; v < tile.vectors; v++) factors[v] = rc_load_in_order(weights + 4 * v);
    RC_UNROLLED for (int p = 0; p < tile.high * tile.wide; p++)
        values[p] = rc_load_in_order(lines[p / tile.wide] + at + p % tile.wide * pitch);
    RC_UNROLLED for (int k = 0; k < 4; k++) {
        RC_UNROLLED for (int v = 0; v < tile.vectors; v++) {
            RC_UNROLLED for (int p = 0; p < tile.high * tile.wide; p++)
                sums[p * tile.vectors + v] =
                    rc_add_lane(sums[p * tile.vectors + v], factors[v], values[p], k);
            if (k < 3) factors[v] = rc_load_in_order(weights + 4 * ((k + 1) * tile.vectors + v));
        }
    }
}
#endif

/* Adds `depth` products to each sum. Pixel x of the tile's row y has its values from
 * lines[y][at + x * pitch] on. The weights are [depth][vectors]. If it `copies`, they are also
 * written to `copy`, in FP32. */
RC_INLINE void rc_multiply(rc_vec *sums, rc_tile tile, const float *const *lines, int at, int pitch,
                           int depth, const void *weights, int half, int copies, rc_vec *copy) {
    int k = 0;
#ifdef RC_NEON
    const int fours = half ? 0 : depth / 4 * 4;
    RC_ROLLED for (; k < fours; k += 4)
        rc_multiply_four(sums, tile, lines, at + k, pitch,
                         (const float *)weights + k * tile.vectors * RC_LANES);
#endif
#ifdef RC_AVX
    RC_IN_TWOS
#else
    RC_ROLLED
#endif
    for (; k < depth; k++) {
        rc_vec factors[8];
        RC_UNROLLED for (int v = 0; v < tile.vectors; v++) {
            factors[v] = rc_weights(weights, k * tile.vectors + v, half);
            if (copies) copy[k * tile.vectors + v] = factors[v];
        }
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
