/* SciPy's sparse matrices, which become dense. */
#pragma once

#include "dataset/data.h"

#include <labelprop/frame.h>

typedef enum lp_sparse_format { LP_CSR, LP_CSC, LP_COO } lp_sparse_format;

/* Each matrix is a list of doubles, as it came from a file. */
typedef struct lp_sparse {
    lp_sparse_format format;
    lp_matrix shape, entries;
    lp_matrix outer; /* `indptr`, or in COO `row`. */
    lp_matrix inner; /* `indices`, or `col`. */
} lp_sparse;

/* Makes them the data's values. Entries of one place add up. */
lp_status lp_sparse_to_values(lp_context *ctx, const lp_sparse *sparse, lp_data *data);
/* The same for a sparse frame, whose size and places are known to be sound. */
lp_status lp_entries_to_values(lp_context *ctx, const lp_frame *frame, lp_data *data);
