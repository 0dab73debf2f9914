/* The inner loops of the clustering toolbox. Each instruction set's lp_kernels points at its own.
 * A panel holds LP_PANEL rows column by column, so that a vector spans rows. */
#pragma once

#include "kernels/kernels.h"

enum {
    LP_PANEL = 32, /* Targets are packed, and ranges of them start, in multiples of this. */
    LP_SLICE = 8,  /* Sparse rows that are multiplied side by side. */
    LP_BATCH = 64  /* Rows that a mixture takes at once. */
};

typedef struct lp_extent {
    float sum, least, most;
} lp_extent;

/* The k nearest targets so far of a panel of queries: LP_PANEL values for each rank. */
typedef struct lp_shortlists {
    const float *queries;
    size_t columns, k;
    float *squared;
    int32_t *index;
} lp_shortlists;

/* Of a Gaussian mixture. */
typedef struct lp_component {
    size_t columns;
    bool diagonal;
    const double *mean;
    double *matrix; /* A square's lower triangle, or a diagonal. */
    double *room;   /* For a batch. */
} lp_component;

typedef struct lp_toolbox_kernels {
    /* Squared distances from the rows of a to the `columns` rows in the panels at b, which lie
     * `b_stride` apart, summed from differences. */
    void (*differences)(const lp_product *product);
    /* The same in integers, where a value is four bytes and one more word ends each row: see
     * neighbours/exact.c. NULL without an instruction for it. */
    void (*byte_squares)(const lp_product *product);
    /* For each row of a panel, the first nearest of `count` centres and its squared distance. */
    void (*nearest_centres)(const float *panel, size_t columns, const float *centres, size_t count,
                            int32_t *nearest, float *squared);
    /* Offers every query the first `count` rows of a panel; of equals, the lower `index` wins. */
    void (*offer_panel)(const lp_shortlists *lists, const float *panel, const int32_t *index,
                        size_t count);
    /* Whether any query may have a nearer target in this box. */
    bool (*box_in_reach)(const lp_shortlists *lists, const float *low, const float *high);
    /* A bit for each of a panel's values that is at most `limit`. */
    uint32_t (*panel_at_most)(const float *values, float limit);
    /* Adds the rows of a panel whose `squared` is at most `limit`, less `origin`, to `sums`. */
    void (*sum_within)(const float *panel, size_t columns, const float *squared, float limit,
                       const float *origin, double *sums);

    /* In place. */
    void (*roots)(float *values, size_t count);
    /* Adds the roots of the values to `sums`, and describes them. */
    lp_extent (*add_roots)(const float *values, size_t count, float *sums);
    /* values /= shares + share. */
    void (*divide)(float *values, const float *shares, float share, size_t count);
    /* values = max(min(values, rivals), floors), for a padded count. Returns the least. */
    float (*lower)(float *values, const float *rivals, const float *floors, size_t count);
    /* values = min(values, caps). Returns their sum. */
    double (*cap)(float *values, const float *caps, size_t count);
    /* values = max(values, others). */
    void (*raise)(float *values, const float *others, size_t count);
    /* values = a values + b others + c. */
    void (*mix)(float *values, float a, const float *others, float b, float c, size_t count);
    /* `rows` rows of a sparse matrix times a dense one of `width` padded columns. The rows come
     * in slices of LP_SLICE, interleaved and filled with zeros, from starts[s] up to starts[s + 1].
     */
    void (*multiply_slices)(const size_t *starts, size_t rows, const int32_t *index,
                            const float *weights, const float *values, size_t width, float *out);

    /* These work on LP_BATCH rows, column by column. */
    /* The squared length of each centred row times the component's matrix. */
    void (*whiten_batch)(const lp_component *component, const float *rows, double *squared);
    /* From a row of such lengths for each component, which are overwritten, to the rows' shares
     * in the components and their log-densities. */
    void (*share_batch)(double *squared, const double *peaks, size_t components, float *shares,
                        float *densities);
    /* Adds the weighted, centred rows to `sums`, and their products to the component's matrix.
     * Returns the sum of the weights. */
    double (*scatter_batch)(const lp_component *component, const float *rows, const float *weights,
                            double *sums);
} lp_toolbox_kernels;
