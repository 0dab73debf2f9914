/* How well clusters agree with classes. The cases without pairs follow scikit-learn. */
#include "metrics/matching.h"

#include <labelprop/toolbox.h>
#include <math.h>

/* Of a way to group the rows. */
typedef struct grouping {
    uint64_t pairs; /* That are together. */
    double entropy;
} grouping;

static void add_group(grouping *g, uint64_t size, size_t rows) {
    if (!size)
        return;
    g->pairs += size * (size - 1) / 2;
    g->entropy -= (double)size / (double)rows * log((double)size / (double)rows);
}

static void describe(grouping truth, grouping found, grouping both, lp_agreement *s) {
    const uint64_t all = (uint64_t)s->rows * (s->rows - 1) / 2;
    const double a = (double)both.pairs, b = (double)(truth.pairs - both.pairs);
    const double c = (double)(found.pairs - both.pairs);
    const double d = (double)(all + both.pairs - truth.pairs - found.pairs);
    const double entropies = truth.entropy + found.entropy;
    s->rand = all ? (a + d) / (double)all : 1;
    s->adjusted_rand =
        b + c > 0 ? 2 * (a * d - b * c) / ((a + b) * (b + d) + (a + c) * (c + d)) : 1;
    s->jaccard = a / (a + b + c);
    s->fowlkes_mallows = a > 0 ? a / sqrt((a + b) * (a + c)) : 0;
    s->nmi = b + c > 0 ? fmax(2 * (entropies - both.entropy) / entropies, 0) : 1;
    s->matched_accuracy = (double)s->matched / (double)s->rows;
}

lp_status lp_score_agreement(lp_context *ctx, const int32_t *truth, const int32_t *found,
                             size_t rows, lp_agreement *agreement) {
    LP_TRY(lp_context_check(ctx));
    *agreement = (lp_agreement){.rand = NAN,
                                .adjusted_rand = NAN,
                                .jaccard = NAN,
                                .fowlkes_mallows = NAN,
                                .nmi = NAN,
                                .matched_accuracy = NAN};
    if (!truth)
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_contingency t;
    uint64_t *class_sizes;
    int32_t *class_of;
    LP_TRY(lp_contingency_count(ctx, &scratch, truth, found, rows, &t));
    LP_TRY(lp_match(ctx, &scratch, &t, &class_of, &agreement->matched));
    LP_NEW(ctx, &scratch, class_sizes, t.classes);
    grouping classes = {0}, clusters = {0}, both = {0};
    for (size_t c = 0; c <= t.clusters; c++) {
        uint64_t size = 0;
        for (size_t at = t.starts[c]; at < t.starts[c + 1]; at++) {
            const uint64_t count = (uint64_t)t.cells[at].count;
            add_group(&both, count, t.rows);
            class_sizes[t.cells[at].class_number] += count;
            size += count;
        }
        add_group(&clusters, size, t.rows);
    }
    for (size_t c = 0; c < t.classes; c++)
        add_group(&classes, class_sizes[c], t.rows);
    agreement->rows = t.rows;
    if (t.rows)
        describe(classes, clusters, both, agreement);
    return LP_OK;
}
