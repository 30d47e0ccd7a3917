/* Products of float matrices. For each, the weights are the numbers of its left and right ones. */
#ifndef RC_MATRICES_H
#define RC_MATRICES_H

#include "vector.h"

typedef struct {
    int count, rows, depth, columns;
} rc_matrices_form;

enum { RC_MATRIX_ROWS = 8 };

RC_INLINE void rc_matrix_rows(const rc_matrices_form *form, const float *left, const float *right,
                              float *out, int rows) {
    RC_ROLLED for (int at = 0; at < form->columns; at += RC_LANES) {
        rc_vec sums[RC_MATRIX_ROWS];
        RC_UNROLLED for (int row = 0; row < rows; row++) sums[row] = rc_splat(0);
        RC_ROLLED for (int k = 0; k < form->depth; k++) {
            const rc_vec factors = rc_load_at(right + k * form->columns, at, form->columns);
            RC_UNROLLED for (int row = 0; row < rows; row++)
                sums[row] += factors * left[row * form->depth + k];
        }
        RC_UNROLLED for (int row = 0; row < rows; row++)
            rc_store_at(out + row * form->columns, at, form->columns, sums[row]);
    }
}

RC_INLINE void rc_matrices(const rc_matrices_form *form, const rc_call *call) {
    const int32_t *pairs = (const int32_t *)call->weights;
    const rc_span rows = rc_share(call, form->rows, RC_MATRIX_ROWS);
    for (int at = 0; at < form->count; at++) {
        const float *lefts = rc_row(&call->in[0], 0), *rights = rc_row(&call->in[1], 0);
        const float *right = rights + pairs[2 * at + 1] * form->depth * form->columns;
        for (int row = rows.from; row < rows.to; row += RC_MATRIX_ROWS) {
            const float *left = lefts + (pairs[2 * at] * form->rows + row) * form->depth;
            float *out = (float *)rc_row(&call->out, 0) + (at * form->rows + row) * form->columns;
            if (row + RC_MATRIX_ROWS <= form->rows)
                rc_matrix_rows(form, left, right, out, RC_MATRIX_ROWS);
            else
                rc_matrix_rows(form, left, right, out, form->rows % RC_MATRIX_ROWS);
        }
    }
}

#endif
