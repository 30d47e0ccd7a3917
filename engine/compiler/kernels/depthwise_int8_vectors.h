/* INT8 depthwise convolution on AVX and NEON, which multiply two rows' values at once.
 *
 * For each vector of channels, the weights are 32-bit biases, multipliers and shifts, and then
 * [down / 2][across][lane][2]. The biases allow for the input's zero point. The scratch memory
 * holds a row of padding.
 */
#ifndef RC_DEPTHWISE_INT8_VECTORS_H
#define RC_DEPTHWISE_INT8_VECTORS_H

#include "requantise.h"
#include "window.h"

typedef struct {
    rc_window window;
    rc_steps steps;
    int zero_point; /* the input's */
    int raises;     /* some channel's factor is a half or more, or 0 */
    int pixels;     /* side by side, whose sums stay in registers */
} rc_depthwise_int8_vectors_form;

#if defined(RC_AVX)
typedef rc_ints rc_pairs;

RC_INLINE rc_pairs rc_load_pairs(const int8_t *from) {
    rc_pairs wide;
    __asm__("vpmovsxbw %1, %0" : "=v"(wide) : "m"(*(const int8_t(*)[2 * RC_LANES])from));
    return wide;
}

RC_INLINE rc_pairs rc_pairs_of(const int8_t *first, const int8_t *second) {
    rc_pairs wide;
#if RC_LANES == 8
    int8_t both __attribute__((vector_size(16)));
    double a, b; /* As doubles they are loaded straight into vector registers. */
    memcpy(&a, first, sizeof a);
    memcpy(&b, second, sizeof b);
    __asm__("vpunpcklbw %2, %1, %0" : "=x"(both) : "x"(a), "x"(b));
    __asm__("vpmovsxbw %1, %0" : "=x"(wide) : "x"(both));
#else
    wide = (rc_load_bytes(first) & 0xFFFF) | (rc_ints)((rc_unsigned)rc_load_bytes(second) << 16);
#endif
    return wide;
}

RC_INLINE rc_ints rc_add_pairs(rc_ints sum, rc_pairs inputs, rc_pairs weights) {
    __asm__("vpmaddwd %2, %1, %0" : "=v"(inputs) : "v"(inputs), "vm"(weights));
    return sum + inputs;
}
#else
typedef int8x8_t rc_pairs;

RC_INLINE rc_pairs rc_load_pairs(const int8_t *from) { return vld1_s8(from); }

RC_INLINE rc_pairs rc_pairs_of(const int8_t *first, const int8_t *second) {
    return vzip1_s8(rc_load_four(first), rc_load_four(second));
}

RC_INLINE rc_ints rc_add_pairs(rc_ints sum, rc_pairs inputs, rc_pairs weights) {
    return vpadalq_s16(sum, vmull_s8(inputs, weights));
}
#endif

/* `count` channels from `channel` on, for a group of pixels. */
RC_INLINE void rc_depthwise_int8_group(const rc_depthwise_int8_vectors_form *form,
                                       const rc_call *call, const int8_t *const *rows, int8_t *out,
                                       int x, int at_edge, int channel, int count) {
    const rc_axis *across = &form->window.across;
    const int channels = form->window.in_channels, pairs = rc_groups(form->window.down.size, 2);
    const int pixels = form->pixels, left = rc_tap(across, x, 0);
    const rc_ints *head = (const rc_ints *)call->weights +
                          channel / RC_LANES * (3 + rc_groups(pairs * across->size, 2));
    const int8_t *padding = (const int8_t *)call->scratch;
    rc_ints sums[RC_DEPTHWISE_PIXELS];
    RC_UNROLLED for (int p = 0; p < pixels; p++) sums[p] = head[0];
    RC_ROLLED for (int pair = 0; pair < pairs; pair++) {
        const int8_t *weights = (const int8_t *)(head + 3) + pair * across->size * 2 * RC_LANES;
        RC_UNROLLED for (int at = 0; at < rc_reach(across, pixels); at++) {
            const int is_padding = at_edge && !rc_inside(across, left + at);
            const int8_t *a = is_padding ? padding : rows[2 * pair] + (left + at) * channels;
            const int8_t *b = is_padding ? padding : rows[2 * pair + 1] + (left + at) * channels;
            int8_t rest[2][RC_LANES] = {{0}};
            if (count < RC_LANES) {
                memcpy(rest[0], a + channel, (size_t)count);
                memcpy(rest[1], b + channel, (size_t)count);
            }
            const rc_pairs in = count < RC_LANES ? rc_pairs_of(rest[0], rest[1])
                                                 : rc_pairs_of(a + channel, b + channel);
            RC_UNROLLED for (int p = 0; p < pixels; p++) {
                const int apart = at - p * across->stride, tap = apart / across->dilation;
                if (apart >= 0 && apart % across->dilation == 0 && tap < across->size)
                    sums[p] = rc_add_pairs(sums[p], in, rc_load_pairs(weights + tap * 2 * RC_LANES));
            }
        }
    }
    const rc_scales scales = rc_scales_of(head[1], head[2], form->raises, &form->steps);
    RC_UNROLLED for (int p = 0; p < pixels; p++)
        if (across->out % pixels == 0 || x + p < across->out)
            rc_store_steps(out + (x + p) * channels + channel, rc_scaled(sums[p], &scales),
                           form->steps, count);
}

RC_INLINE void rc_depthwise_int8_pixels(const rc_depthwise_int8_vectors_form *form,
                                        const rc_call *call, const int8_t *const *rows, int8_t *out,
                                        int x, int at_edge) {
    const int rest = form->window.in_channels % RC_LANES, whole = form->window.in_channels - rest;
    RC_ROLLED for (int channel = 0; channel < whole; channel += RC_LANES)
        rc_depthwise_int8_group(form, call, rows, out, x, at_edge, channel, RC_LANES);
    if (rest) rc_depthwise_int8_group(form, call, rows, out, x, at_edge, whole, rest);
}

RC_INLINE void rc_depthwise_int8_vectors(const rc_depthwise_int8_vectors_form *form,
                                         const rc_call *call) {
    const rc_axis *across = &form->window.across;
    const int size = form->window.down.size, channels = form->window.in_channels;
    const rc_span columns = rc_share(call, across->out, form->pixels);
    for (int y = call->first; y < call->end; y++) {
        const int8_t *rows[RC_MOST_LINES];
        int8_t *out = rc_row(&call->out, y);
        int padded = 1;
        for (int at = 0; at < size; at++) {
            rows[at] = rc_tap_row(&form->window, call, y, at);
            if (!rows[at]) rows[at] = (const int8_t *)call->scratch, padded = across->in;
        }
        if (size % 2) rows[size] = rows[size - 1]; /* Its weights are zeros. */
        memset(call->scratch, form->zero_point, (size_t)padded * (size_t)channels);
        for (int x = columns.from; x < columns.to; x += form->pixels) {
            if (rc_within(across, x, form->pixels))
                rc_depthwise_int8_pixels(form, call, rows, out, x, 0);
            else
                rc_depthwise_int8_pixels(form, call, rows, out, x, 1);
        }
    }
}

#endif
