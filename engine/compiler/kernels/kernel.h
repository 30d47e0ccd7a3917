/* What every kernel needs.
 *
 * A kernel takes a constant `form` with its shapes. It is inlined once for each form, so that the
 * C compiler unrolls it and keeps its sums in registers. At -Os all forms share one copy, as they
 * always do of what is RC_SHARED.
 */
#ifndef RC_KERNEL_H
#define RC_KERNEL_H

#include <float.h>
#include <string.h>

#include "../roadcap_plan.h"

#if defined(__GNUC__) && defined(__OPTIMIZE__) && !defined(__OPTIMIZE_SIZE__)
#define RC_INLINE static inline __attribute__((always_inline))
#define RC_SHARED static __attribute__((noinline, unused))
#define RC_UNROLLED _Pragma("GCC unroll 32")
#define RC_ROLLED _Pragma("GCC unroll 1")
#define RC_IN_TWOS _Pragma("GCC unroll 2")
#define RC_IN_FOURS _Pragma("GCC unroll 4")
#else
#define RC_INLINE static inline
#define RC_SHARED static inline
#define RC_UNROLLED
#define RC_ROLLED
#define RC_IN_TWOS
#define RC_IN_FOURS
#endif

typedef struct {
    int from, to;
} rc_span;

RC_INLINE int rc_least(int a, int b) { return a < b ? a : b; }
RC_INLINE int rc_most(int a, int b) { return a > b ? a : b; }
RC_INLINE int rc_groups(int count, int size) { return (count + size - 1) / size; }

RC_INLINE void *rc_row(const rc_rows *tensor, int y) {
    if (!tensor->rows) return tensor->base + (size_t)y * tensor->pitch;
    return (tensor->rows[y] & RC_LENT ? tensor->lent : tensor->base) + (tensor->rows[y] & ~RC_LENT);
}

/* This thread's share of `count` things, which are dealt out in groups of `size`. */
RC_INLINE rc_span rc_share(const rc_call *call, int count, int size) {
    const int each = rc_groups(rc_groups(count, size), call->threads) * size;
    const rc_span share = {call->thread * each, rc_least((call->thread + 1) * each, count)};
    return share;
}

#endif
