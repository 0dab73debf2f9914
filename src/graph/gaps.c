#include "graph/gaps.h"

#include "base/sets.h"

#include <math.h>

/* A row's spacing is the distance to its second neighbour, which follows itself and its first. */
enum { SECOND = 2, LEAST_PIECE = 20 };

/* Squared, in spacings: links up to the first make a piece, and a gap is more than the second. */
static const float near = 2 * 2, far = 2.5F * 2.5F;

typedef struct piece {
    size_t size;
    float spacing; /* The widest of its rows', squared. */
} piece;

lp_status lp_cut_at_gaps(lp_context *ctx, lp_neighbours *neighbours) {
    const size_t rows = neighbours->rows, k = neighbours->k;
    const float *squared = neighbours->squared;
    int32_t *index = neighbours->index, *piece_of;
    if (k <= SECOND)
        return LP_OK;
    LP_SCRATCH(scratch);
    LP_TRY(lp_sets_new(ctx, &scratch, rows, &piece_of));
    for (size_t row = 0; row < rows; row++)
        for (size_t at = row * k; at < (row + 1) * k; at++)
            if (index[at] >= 0 && squared[at] <= near * squared[row * k + SECOND])
                lp_sets_join(piece_of, (int32_t)row, index[at]);
    const size_t count = lp_sets_number(piece_of, rows);
    piece *pieces;
    LP_NEW(ctx, &scratch, pieces, count);
    for (size_t row = 0; row < rows; row++) {
        piece *own = &pieces[piece_of[row]];
        own->size++;
        own->spacing = fmaxf(own->spacing, squared[row * k + SECOND]);
    }
    for (size_t at = 0; count > 1 && at < rows * k; at++) {
        const piece *a = &pieces[piece_of[at / k]],
                    *b = index[at] < 0 ? a : &pieces[piece_of[index[at]]];
        if (a != b && lp_min(a->size, b->size) >= LEAST_PIECE &&
            squared[at] > far * fmaxf(a->spacing, b->spacing))
            index[at] = -1;
    }
    return LP_OK;
}
