/* Each row has a need: more if its label is unsure, and more if it lies far from every
 * question, as the rows of a class not yet seen do. Questions are then placed one by one where they
 * most shorten the way from needy rows to their nearest question, which is greedy facility
 * location. So a question is typical of many unsure rows, and no two go to the same ones. */
#include "select/cover.h"

#include "neighbours/nearest.h"

#include <math.h>

enum {
    MOST_CLIENTS = 4000,
    MOST_CANDIDATES = 1000,
    CLIENTS_EACH = 500,
    CANDIDATES_EACH = 125,
    MOST_IN_A_ROUND = 100
};

/* The need of a sure row at the mean distance from its nearest question. */
static const float least_need = 0.002F;
/* That of any row while many classes are still to be found. */
static const float early_need = 0.5F;

typedef struct planner {
    lp_matrix space;
    lp_random random;
    bool *asked;    /* For each row. */
    float *unsure;  /* For each row. */
    float *nearest; /* Each row's squared distance to the nearest question. */
} planner;

typedef struct sample {
    int32_t *rows;
    float *weights;
    size_t count;
} sample;

/* Doubt that all rows share tells none apart, so it is measured from the surest. Squaring it keeps
 * many slightly unsure rows from outweighing the few that are wrong. */
static void find_unsure(const lp_fit *fit, size_t rows, float earliness, float *unsure) {
    float surest = 0;
    for (size_t row = 0; row < rows; row++)
        if (fit->sources[row] != LP_ANSWER)
            surest = fmaxf(surest, fit->result.confidence[row]);
    for (size_t row = 0; row < rows; row++) {
        const float lack = surest - fit->result.confidence[row];
        unsure[row] = fit->sources[row] == LP_UNREACHED ? 1 : lack * lack + earliness * early_need;
    }
}

static lp_status add_questions(lp_context *ctx, planner *p, const int32_t *rows, size_t count) {
    LP_SCRATCH(scratch);
    const lp_rows all = lp_all_rows(&p->space);
    lp_neighbours found;
    LP_TRY(lp_neighbours_exact(ctx, &scratch, &all, &(lp_rows){p->space, rows, count}, 1, &found));
    for (size_t row = 0; row < all.count; row++)
        p->nearest[row] = fminf(p->nearest[row], found.squared[row]);
    for (size_t i = 0; i < count; i++)
        p->asked[rows[i]] = true;
    return LP_OK;
}

static void find_needs(const planner *p, float *needs) {
    double mean = 0;
    for (size_t row = 0; row < p->space.rows; row++)
        mean += p->nearest[row] / (double)p->space.rows;
    for (size_t row = 0; row < p->space.rows; row++) {
        if (p->asked[row] || p->nearest[row] <= 0)
            continue;
        const float far = (float)(p->nearest[row] / mean);
        needs[row] = p->unsure[row] + fminf(least_need * fmaxf(far * far, 1), 1);
    }
}

/* Systematic sampling in proportion to need; a row's weight is the need that it stands for. */
static lp_status draw(lp_context *ctx, lp_arena *arena, planner *p, const float *needs,
                      size_t limit, sample *s) {
    double total = 0;
    for (size_t row = 0; row < p->space.rows; row++)
        total += needs[row];
    const double step = p->space.rows > limit ? total / (double)limit : 0;
    double gathered = step * lp_random_unit(&p->random);
    *s = (sample){0};
    LP_NEW(ctx, arena, s->rows, limit);
    LP_NEW(ctx, arena, s->weights, limit);
    for (size_t row = 0; row < p->space.rows && s->count < limit; row++) {
        gathered += fmin(needs[row], step);
        if (needs[row] <= 0 || gathered < step)
            continue;
        gathered -= step;
        s->rows[s->count] = (int32_t)row;
        s->weights[s->count++] = (float)fmax(needs[row], step);
    }
    return LP_OK;
}

static float gain(const sample *clients, const float *nearest, const float *squared) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < clients->count; i++) {
        const float saved = nearest[i] - squared[i];
        sum += saved > 0 ? clients->weights[i] * saved : 0;
    }
    return sum;
}

/* Appends at least one row if any has a need, and up to `wanted`. */
static lp_status plan_round(lp_context *ctx, planner *p, size_t wanted, lp_selection *selection) {
    LP_SCRATCH(scratch);
    float *needs, *nearest, *gains;
    sample clients, candidates;
    lp_matrix squared;
    LP_NEW(ctx, &scratch, needs, p->space.rows);
    find_needs(p, needs);
    LP_TRY(draw(ctx, &scratch, p, needs, lp_min(CLIENTS_EACH * wanted, MOST_CLIENTS), &clients));
    LP_TRY(draw(ctx, &scratch, p, needs, lp_min(CANDIDATES_EACH * wanted, MOST_CANDIDATES),
                &candidates));
    LP_TRY(lp_matrix_new(ctx, &scratch, LP_FLOAT, candidates.count, clients.count, &squared));
    LP_NEW(ctx, &scratch, nearest, clients.count);
    LP_NEW(ctx, &scratch, gains, candidates.count);
    for (size_t i = 0; i < clients.count; i++)
        nearest[i] = p->nearest[clients.rows[i]];
    const lp_kernels *kernels = lp_kernels_pick();
#pragma omp parallel for num_threads(ctx->threads)
    for (size_t c = 0; c < candidates.count; c++) {
        float *line = lp_float_row(&squared, c);
        lp_row_distances(kernels, &p->space, (size_t)candidates.rows[c], clients.rows,
                         clients.count, line);
        gains[c] = gain(&clients, nearest, line);
    }
    /* Gains only shrink, so one that still leads when it is worked out anew is the best. */
    for (size_t taken = 0; taken < wanted && candidates.count;) {
        const size_t best = lp_largest(gains, candidates.count);
        const float *line = lp_float_row(&squared, best), promised = gains[best];
        gains[best] = gain(&clients, nearest, line);
        if (gains[best] < promised)
            continue;
        if (promised <= 0 && taken)
            break;
        selection->rows[selection->count++] = candidates.rows[best];
        taken++;
        for (size_t i = 0; i < clients.count; i++)
            nearest[i] = fminf(nearest[i], line[i]);
    }
    return LP_OK;
}

lp_status lp_cover_unsure(lp_context *ctx, const lp_query *query, float earliness,
                          lp_selection *selection) {
    const size_t rows = query->data->values.rows, wanted = query->wanted;
    LP_SCRATCH(scratch);
    planner p = {.random = lp_random_seeded(ctx->seed)};
    LP_TRY(lp_answers_mark(ctx, &scratch, query->answers, rows, &p.asked));
    LP_NEW(ctx, &scratch, p.unsure, rows);
    LP_NEW(ctx, &scratch, p.nearest, rows);
    find_unsure(query->fit, rows, earliness, p.unsure);
    for (size_t row = 0; row < rows; row++)
        p.nearest[row] = INFINITY;

    int32_t *training;
    size_t count;
    const lp_matrix *space;
    LP_TRY(lp_answers_training_rows(ctx, &scratch, query->answers, &training, &count));
    LP_TRY(lp_workspace_space(ctx, query->work, query->options, count, &space));
    p.space = *space;
    if (selection->count)
        LP_TRY(add_questions(ctx, &p, selection->rows, selection->count));
    for (const int32_t *fresh = training; count && selection->count < wanted;) {
        const size_t first = selection->count;
        LP_TRY(lp_progress(ctx, "choosing questions", (double)first / (double)wanted));
        LP_TRY(add_questions(ctx, &p, fresh, count));
        LP_TRY(plan_round(ctx, &p, lp_min(wanted - first, MOST_IN_A_ROUND), selection));
        fresh = selection->rows + first;
        count = selection->count - first;
    }
    return LP_OK;
}
