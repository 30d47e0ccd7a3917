/* Any function of one 8-bit value: the weights are its 256 results. */
#ifndef RC_LOOKUP_H
#define RC_LOOKUP_H

#include "vector.h"

typedef struct {
    int count; /* in a row */
    int bytes; /* of a result */
    int flips; /* the top bit and no more, as between uint8 and int8 of one scale */
} rc_lookup_form;

#if defined(RC_AVX)
enum { RC_LOOKED_UP = 32 };

/* A shuffle reads 16 entries, and gives 0 for an index whose top bit is set. */
RC_INLINE void rc_look_up(unsigned char *out, const unsigned char *in, const unsigned char *table) {
    typedef uint8_t bytes __attribute__((vector_size(RC_LOOKED_UP)));
    const bytes zero = {0};
    bytes values, found = zero;
    memcpy(&values, in, sizeof values);
    RC_UNROLLED for (int at = 0; at < 256; at += 16, values -= 16) {
        bytes part, index;
        __asm__("vbroadcasti128 %1, %0" : "=x"(part) : "m"(*(const uint8_t(*)[16])(table + at)));
        __asm__("vpaddusb %2, %1, %0" : "=x"(index) : "x"(values), "x"(zero + 0x70));
        __asm__("vpshufb %1, %0, %0" : "+x"(part) : "x"(index));
        found |= part;
    }
    memcpy(out, &found, sizeof found);
}
#elif defined(RC_NEON)
enum { RC_LOOKED_UP = 16 };

RC_INLINE void rc_look_up(unsigned char *out, const unsigned char *in, const unsigned char *table) {
    uint8x16_t values = vld1q_u8(in), found = values;
    RC_UNROLLED for (int at = 0; at < 256; at += 64, values -= 64)
        found = vqtbx4q_u8(found, vld1q_u8_x4(table + at), values);
    vst1q_u8(out, found);
}
#endif

RC_INLINE void rc_lookup(const rc_lookup_form *form, const rc_call *call) {
    const rc_span values = rc_share(call, form->count, 64);
    const unsigned char *table = call->weights;
    for (int y = call->first; y < call->end; y++) {
        const unsigned char *in = rc_row(&call->in[0], y);
        unsigned char *out = rc_row(&call->out, y);
        int at = values.from;
        for (; form->flips && at < values.to; at++) out[at] = in[at] ^ 128;
#if defined(RC_AVX) || defined(RC_NEON)
        for (; form->bytes == 1 && at + RC_LOOKED_UP <= values.to; at += RC_LOOKED_UP)
            rc_look_up(out + at, in + at, table);
#endif
        for (; at < values.to; at++)
            memmove(out + at * form->bytes, table + in[at] * form->bytes, (size_t)form->bytes);
    }
}

#endif
