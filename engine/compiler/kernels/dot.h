/* Integer products: each lane gains RC_DEPTH inputs times its own weights.
 *
 * The inputs are staged as `rc_input`, with RC_INPUT_OFFSET added. targets.py's `Products` says
 * the same of each instruction, with the order of its weights. On ARM the instructions are volatile,
 * or gcc would reorder them until it ran out of registers.
 */
#ifndef RC_DOT_H
#define RC_DOT_H

#include "vector.h"

/* A finished sum. Without this, gcc keeps a second copy of each one all through its loop. */
RC_INLINE rc_ints rc_settled(rc_ints sum) {
#if defined(RC_DOT_VPDPBUSD)
    __asm__ volatile("" : "+v"(sum));
#endif
    return sum;
}

#if defined(RC_DOT_VPDPBUSD)
typedef rc_ints rc_factors;
typedef uint8_t rc_input;

RC_INLINE rc_factors rc_dot_weights(const int8_t *from) { return *(const rc_ints *)from; }

RC_INLINE rc_ints rc_dot(rc_ints sum, const rc_input *inputs, rc_factors weights) {
    const rc_ints zero = {0};
    int32_t group;
    memcpy(&group, inputs, sizeof group);
#if RC_LANES == 16
    __asm__("vpdpbusd %2, %1, %0" : "+v"(sum) : "v"(zero + group), "v"(weights));
#else
    __asm__("%{vex%} vpdpbusd %2, %1, %0" : "+x"(sum) : "x"(zero + group), "x"(weights));
#endif
    return sum;
}

#elif defined(RC_DOT_VPMADDWD)
typedef rc_ints rc_factors;
typedef int16_t rc_input;

RC_INLINE rc_factors rc_dot_weights(const int8_t *from) {
    rc_factors wide;
    __asm__("vpmovsxbw %1, %0" : "=v"(wide) : "m"(*(const rc_halves *)from));
    return wide;
}

RC_INLINE rc_ints rc_dot(rc_ints sum, const rc_input *inputs, rc_factors weights) {
    const rc_ints zero = {0};
    int32_t group;
    memcpy(&group, inputs, sizeof group);
    rc_ints spread = zero + group;
    __asm__("vpmaddwd %2, %1, %0" : "=v"(spread) : "v"(spread), "v"(weights));
    return sum + spread;
}

#elif defined(RC_DOT_SMMLA)
/* One instruction multiplies two pixels by two channels, so this has rc_dot_pair for rc_dot. */
typedef int8x16x2_t rc_factors;
typedef int8_t rc_input;

RC_INLINE rc_factors rc_dot_weights(const int8_t *from) {
    const rc_factors both = {{vld1q_s8(from), vld1q_s8(from + 16)}};
    return both;
}

/* `low` holds both pixels' first two channels, and `high` their others. */
RC_INLINE void rc_dot_pair(rc_ints *low, rc_ints *high, const rc_input *first,
                           const rc_input *second, rc_factors weights) {
    const int8x16_t both = vcombine_s8(vld1_s8(first), vld1_s8(second));
    *low = vmmlaq_s32(*low, both, weights.val[0]);
    *high = vmmlaq_s32(*high, both, weights.val[1]);
}

/* Turns a vector for each pixel into what rc_dot_pair takes, or back. */
RC_INLINE void rc_swap_pair(rc_ints *first, rc_ints *second) {
    const rc_ints a = *first, b = *second;
    *first = vcombine_s32(vget_low_s32(a), vget_low_s32(b));
    *second = vcombine_s32(vget_high_s32(a), vget_high_s32(b));
}

#elif defined(RC_DOT_SDOT)
/* This and the next load a tile's inputs first, and then multiply in parts. */
typedef int8x16_t rc_factors;
typedef int8_t rc_input;

RC_INLINE rc_factors rc_dot_weights(const int8_t *from) { return vld1q_s8(from); }

enum { RC_DOT_PARTS = 1 };
typedef int8x8_t rc_group;

RC_INLINE rc_group rc_dot_inputs(const rc_input *from) {
    rc_group group;
    __asm__ volatile("ldr %s0, %1" : "=w"(group) : "m"(*(const rc_input(*)[4])from));
    return group;
}

RC_INLINE rc_ints rc_dot_part(rc_ints sum, rc_group inputs, rc_factors weights, int part) {
    (void)part;
    __asm__ volatile("sdot %0.4s, %1.16b, %2.4b[0]" : "+w"(sum) : "w"(weights), "w"(inputs));
    return sum;
}

#elif defined(RC_DOT_SMLAL)
typedef int16x8x2_t rc_factors;
typedef int16_t rc_input;

RC_INLINE rc_factors rc_dot_weights(const int8_t *from) {
    const int8x16_t bytes = vld1q_s8(from);
    const rc_factors wide = {{vmovl_s8(vget_low_s8(bytes)), vmovl_high_s8(bytes)}};
    return wide;
}

enum { RC_DOT_PARTS = 4 };
typedef int16x4_t rc_group;

RC_INLINE rc_group rc_dot_inputs(const rc_input *from) {
    rc_group group;
    __asm__ volatile("ldr %d0, %1" : "=w"(group) : "m"(*(const rc_input(*)[4])from));
    return group;
}

RC_INLINE rc_ints rc_dot_part(rc_ints sum, rc_group inputs, rc_factors weights, int part) {
#define RC_SMLAL(text) __asm__ volatile(text : "+w"(sum) : "w"(weights.val[part / 2]), "x"(inputs))
    if (part == 0) RC_SMLAL("smlal %0.4s, %1.4h, %2.h[0]");
    if (part == 1) RC_SMLAL("smlal2 %0.4s, %1.8h, %2.h[1]");
    if (part == 2) RC_SMLAL("smlal %0.4s, %1.4h, %2.h[2]");
    if (part == 3) RC_SMLAL("smlal2 %0.4s, %1.8h, %2.h[3]");
#undef RC_SMLAL
    return sum;
}

#elif defined(RC_DOT_SMLAD)
typedef struct {
    int32_t pairs[2];
} rc_factors;
typedef int16_t rc_input;

RC_INLINE rc_factors rc_dot_weights(const int8_t *from) {
    const int32_t four = *(const int32_t *)(const void *)from;
    rc_factors wide;
    __asm__("sxtb16 %0, %1" : "=r"(wide.pairs[0]) : "r"(four));
    __asm__("sxtb16 %0, %1, ror #8" : "=r"(wide.pairs[1]) : "r"(four));
    return wide;
}

RC_INLINE rc_ints rc_dot(rc_ints sum, const rc_input *inputs, rc_factors weights) {
    int32_t first, second;
    memcpy(&first, inputs, sizeof first);
    memcpy(&second, inputs + 2, sizeof second);
    __asm__ volatile("smlad %0, %1, %2, %0" : "+r"(sum) : "r"(first), "r"(weights.pairs[0]));
    __asm__ volatile("smlad %0, %1, %2, %0" : "+r"(sum) : "r"(second), "r"(weights.pairs[1]));
    return sum;
}

#else
typedef rc_ints rc_factors;
typedef uint8_t rc_input;

RC_INLINE rc_factors rc_dot_weights(const int8_t *from) {
#if RC_LANES == 1
    return *from;
#else
    const rc_factors wide = {from[0], from[1], from[2], from[3]};
    return wide;
#endif
}

RC_INLINE rc_ints rc_dot(rc_ints sum, const rc_input *inputs, rc_factors weights) {
    return sum + weights * (int32_t)*inputs;
}
#endif

#endif
