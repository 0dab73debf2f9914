#include "experiment/sweep/ranks.h"

/* Fills a row of the methods' means for each data set that has them all, and counts those. */
static size_t gather_means(const lp_findings *f, size_t step, double *means) {
    const size_t methods = f->sweep->method_count;
    size_t count = 0;
    for (size_t d = 0; d < f->sweep->subject_count; d++) {
        double sum = 0;
        for (size_t m = 0; m < methods; m++)
            sum += means[count * methods + m] = f->costs[d].curves[m].points[step].score.mean;
        count += isnan(sum) ? 0 : 1;
    }
    return count;
}

static lp_status rank_step(lp_context *ctx, const lp_findings *f, size_t step) {
    const size_t methods = f->sweep->method_count;
    LP_SCRATCH(scratch);
    double *means, *leads, *p;
    LP_NEW_GRID(ctx, &scratch, means, f->sweep->subject_count, methods);
    LP_NEW(ctx, &scratch, leads, f->sweep->subject_count);
    LP_NEW(ctx, &scratch, p, methods);
    const size_t count = gather_means(f, step, means);
    for (size_t m = 0; m < methods; m++) {
        lp_ranking *ranking = lp_ranking_at(f, m, step);
        for (size_t d = 0; d < count; d++) {
            const double *row = means + d * methods;
            ranking->rank += lp_rank(row, methods, m);
            leads[d] = row[0] - row[m];
            if (lp_scores_tie(leads[d], 0))
                ranking->ties++;
            else if (leads[d] > 0)
                ranking->wins++;
            else
                ranking->losses++;
        }
        ranking->rank = count ? ranking->rank / (double)count : NAN;
        p[m] = NAN;
        if (m && count)
            LP_TRY(lp_signed_rank_test(ctx, leads, count, &p[m]));
    }
    for (size_t m = 0; m < methods; m++) {
        lp_ranking_at(f, m, step)->p = p[m];
        lp_ranking_at(f, m, step)->p_holm = lp_holm(p, methods, m);
    }
    return LP_OK;
}

lp_status lp_findings_make(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep,
                           lp_findings *findings) {
    const size_t steps = sweep->design.step_count;
    double *ranks;
    findings->sweep = sweep;
    LP_NEW(ctx, arena, findings->costs, sweep->subject_count);
    LP_NEW_GRID(ctx, arena, findings->rankings, sweep->method_count, steps);
    LP_NEW(ctx, arena, findings->ranks, sweep->method_count);
    LP_NEW(ctx, arena, ranks, steps);
    for (size_t d = 0; d < sweep->subject_count; d++)
        LP_TRY(lp_costs_find(ctx, arena, sweep, d, &findings->costs[d]));
    for (size_t step = 0; step < steps; step++)
        LP_TRY(rank_step(ctx, findings, step));
    for (size_t m = 0; m < sweep->method_count; m++) {
        for (size_t step = 0; step < steps; step++)
            ranks[step] = lp_ranking_at(findings, m, step)->rank;
        findings->ranks[m] = lp_estimate_mean(ranks, steps, 0).mean;
    }
    return LP_OK;
}
