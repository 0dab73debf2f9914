#include "toolbox/methods/job.h"

#include "base/machine.h"
#include "neighbours/duplicates.h"

lp_status lp_count_distinct(lp_context *ctx, const lp_matrix *x, size_t *count) {
    lp_rows distinct = {0};
    /* The first few rows nearly always decide it. */
    for (size_t rows = 0; distinct.count < *count && rows < x->rows;) {
        LP_SCRATCH(scratch);
        int32_t *first_of;
        rows = lp_min(x->rows, 16 * rows + *count);
        const lp_matrix head = lp_matrix_slice(x, 0, rows);
        LP_TRY(lp_find_duplicates(ctx, &scratch, &head, &first_of, &distinct));
    }
    *count = lp_min(*count, distinct.count);
    return LP_OK;
}

lp_status lp_check_pairs_fit(lp_context *ctx, size_t rows, size_t bytes, const char *what,
                             const char *instead) {
    const double needed = (double)rows * (double)rows * (double)bytes, spare_share = 0.2;
    const double memory = (1 - spare_share) * lp_machine_memory();
    if (needed <= memory)
        return LP_OK;
    return LP_FAIL(ctx, LP_NO_MEMORY,
                   "%s on %zu rows would need %.1f GB of memory, and %.1f GB can be had; %s would "
                   "fit",
                   what, rows, needed / 1e9, memory / 1e9, instead);
}

lp_status lp_job_set_centres(lp_context *ctx, lp_cluster_job *job, const lp_rows *centres) {
    lp_partition *p = job->partition;
    p->clusters = centres->count;
    LP_NEW_GRID(ctx, job->arena, p->centres, p->clusters, p->columns);
    for (size_t c = 0; c < p->clusters; c++)
        for (size_t k = 0; k < p->columns; k++)
            p->centres[c * p->columns + k] = lp_value(&centres->matrix, lp_rows_at(centres, c), k);
    return LP_OK;
}

lp_status lp_job_renumber(lp_context *ctx, lp_cluster_job *job, size_t limit) {
    lp_partition *p = job->partition;
    LP_SCRATCH(scratch);
    int32_t *numbers, count = 0; /* From 1, so that 0 is none yet. */
    LP_NEW(ctx, &scratch, numbers, limit);
    for (int32_t *cluster = p->assignments; cluster < p->assignments + p->rows; cluster++)
        if (*cluster != LP_NOISE) {
            if (!numbers[*cluster])
                numbers[*cluster] = ++count;
            *cluster = numbers[*cluster] - 1;
        }
    p->clusters = (size_t)count;
    return LP_OK;
}
