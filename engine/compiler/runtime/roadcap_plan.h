/* What a compiled model and roadcap.c share. Private: it may change with any release. */
#ifndef ROADCAP_PLAN_H
#define ROADCAP_PLAN_H

#include "roadcap.h"

#define RC_LENT 0x80000000u

/* A tensor as a kernel sees it. The rows of one that is streamed lie wherever there was room. */
typedef struct {
    unsigned char *base, *lent; /* An offset with RC_LENT counts from the second, in an output. */
    const uint32_t *rows; /* each one's offset, or NULL where they follow one another */
    uint32_t pitch;
} rc_rows;

/* A kernel computes the rows from `first` up to `end`, or one thread's share of them. */
typedef struct {
    rc_rows out, in[2];
    const unsigned char *weights;
    unsigned char *scratch;
    int first, end, thread, threads;
} rc_call;

enum { RC_ARENA, RC_WEIGHTS, RC_BUFFERS /* the inputs, then the outputs */ };

typedef struct {
    uint32_t place, offset, pitch;
    const uint32_t *rows;
} rc_operand;

typedef struct {
    void (*kernel)(const rc_call *call);
    const char *name;
    uint32_t serves; /* the outputs that need it */
    uint32_t rows, weights;
    uint32_t lender; /* the place of an output that it serves */
    rc_operand operands[3]; /* what it writes, then what it reads */
} rc_step;

typedef struct {
    uint16_t step, first, end;
} rc_turn;

struct rc_plan {
    const rc_step *steps;
    const rc_turn *turns;
    uint32_t turn_count;
    uint32_t arena_bytes, scratch_bytes; /* scratch is for each thread */
    uint32_t alignment;
    const void *weights;
};

#endif
