/* The committee: the graph, and each learner in each view that it suits. Every member scores the
 * answers as if it had not seen them. Those scores set its sharpness and its weight, and so make
 * the pooled probabilities mean what they say. docs/method.md has the reasons. */
#include "propagate/graph.h"

#include "kernels/rows.h"
#include "learn/chance.h"
#include "learn/learn.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { GRAPH, SLAB = 8192, REVIEW_ROUNDS = 3 };

/* Imaginary answers, for the learners together and for the graph. A held-out answer takes its whole
 * island with it, which understates the graph. So it gets more, the less of its weight lies between
 * classes, as far as neither trees nor enough answers can check it. */
static const float learners_prior = 6, graph_prior = 1, island_prior = 40, tangled_cut = 0.25F;
/* Later questions crowd the borders, so an answer judges by this power of the rows that it stands
 * for. */
static const float crowding = 0.7F;
/* Learners fitted to few answers slight the classes that have fewest. Dividing by this power of a
 * class's answers makes up for it. */
static const float evening = 0.35F;
/* With less of the weight, a member is not asked about the pool, and the classifier does not see a
 * view. */
static const float least_member = 0.01F, least_view = 0.1F;

typedef struct member {
    const lp_learner *learner; /* NULL for the graph. */
    size_t view;
    const void *state;
} member;

typedef struct committee {
    const lp_seeds *seeds;
    lp_scores graph;  /* Also lists the answered rows... */
    int32_t *classes; /* ...which have these. */
    int32_t *cell_of;
    float *weights; /* Of each answer, as a judge. */
    float clarity;  /* The mean share of the votes around an answer that no second class takes. */
    const float *importance[LP_MOST_VIEWS];
    lp_jury jury;
    lp_matrix judged; /* The pooled probabilities of the answers, held out. */
    size_t count;
    /* For each member. */
    member *members;
    lp_matrix *held_out;
    lp_trust *trust;
} committee;

static lp_status seat_graph(lp_context *ctx, lp_arena *arena, committee *c) {
    const lp_seeds *seeds = c->seeds;
    lp_matrix *votes = &c->held_out[GRAPH];
    LP_TRY(lp_graph_cells(ctx, arena, seeds, &c->graph, &c->cell_of));
    LP_TRY(lp_class_scores_new(ctx, arena, c->graph.count, seeds->classes, votes));
    LP_TRY(lp_graph_border_votes(ctx, seeds, &c->graph, c->cell_of, NULL, votes));
    c->count = 1;

    LP_NEW(ctx, arena, c->weights, votes->rows);
    for (size_t row = 0; row < seeds->rows; row++)
        c->weights[c->cell_of[seeds->graph->node_of[row]]]++;
    double contested = 0, total = 0;
    for (size_t i = 0; i < votes->rows; i++) {
        const float *shares = lp_float_row(votes, i);
        const size_t strongest = lp_largest(shares, seeds->classes);
        total += c->weights[i] = powf(c->weights[i] + 1, crowding);
        for (size_t class = 0; class < seeds->classes; class ++)
            contested += class == strongest ? 0 : c->weights[i] * shares[class];
    }
    c->clarity = (float)(1 - contested / total);
    return LP_OK;
}

static lp_status seat_learners(lp_context *ctx, lp_arena *arena, committee *c, size_t number) {
    const lp_view *view = &c->seeds->views->at[number];
    lp_examples examples = {.rows = {view->x, c->graph.rows, c->graph.count},
                            .classes = c->classes,
                            .class_count = c->seeds->classes};
    for (size_t i = 0; i < lp_learners.count; i++) {
        const lp_learner *learner = (const lp_learner *)lp_choice_at(&lp_learners, i);
        if ((learner->needs_columns && !view->method->keeps_columns) ||
            (learner->needs_importance && !examples.importance))
            continue;
        lp_learned learned;
        LP_TRY(
            lp_progress(ctx, "weighing learners", (double)number / (double)c->seeds->views->count));
        LP_TRY(lp_learn(ctx, arena, learner, &examples, &learned));
        if (learned.importance)
            c->importance[number] = examples.importance = learned.importance;
        c->held_out[c->count] = learned.held_out;
        c->members[c->count++] = (member){learner, number, learned.state};
    }
    return LP_OK;
}

static lp_status seat(lp_context *ctx, lp_arena *arena, committee *c) {
    const lp_seeds *seeds = c->seeds;
    const size_t seats = 1 + seeds->views->count * lp_learners.count;
    LP_NEW(ctx, arena, c->members, seats);
    LP_NEW(ctx, arena, c->held_out, seats);
    LP_NEW(ctx, arena, c->trust, seats);
    LP_TRY(lp_scores_new(ctx, arena, seeds, &c->graph));
    LP_NEW(ctx, arena, c->classes, c->graph.count);
    for (size_t i = 0; i < c->graph.count; i++)
        c->classes[i] = seeds->answer_of[c->graph.rows[i]];
    LP_TRY(seat_graph(ctx, arena, c));
    for (size_t view = 0; view < seeds->views->count; view++)
        LP_TRY(seat_learners(ctx, arena, c, view));
    return LP_OK;
}

static lp_status find_graph_prior(lp_context *ctx, const committee *c, float *prior) {
    const lp_graph *graph = c->seeds->graph;
    float unchecked = 1;
    for (size_t m = 0; m < c->count; m++)
        if (c->members[m].learner && c->members[m].learner->needs_columns)
            unchecked = 1 - (float)c->jury.count / (float)c->graph.count;
    LP_SCRATCH(scratch);
    int32_t *labels;
    LP_NEW(ctx, &scratch, labels, graph->rows);
    for (size_t node = 0; node < graph->nodes; node++)
        labels[graph->row_of[node]] = c->classes[c->cell_of[node]];
    *prior = graph_prior + unchecked * island_prior *
                               fmaxf(1 - (float)lp_graph_cut(graph, labels) / tangled_cut, 0);
    return LP_OK;
}

static lp_status weigh(lp_context *ctx, lp_arena *arena, committee *c) {
    LP_TRY(lp_jury_new(ctx, arena, c->classes, c->weights, c->graph.count, c->seeds->classes,
                       &c->jury));
    for (size_t m = 0; m < c->count; m++)
        c->trust[m].weight = learners_prior / (float)(c->count - 1);
    LP_TRY(find_graph_prior(ctx, c, &c->trust[GRAPH].weight));
    LP_TRY(lp_blend_learn(ctx, &c->jury, c->held_out, c->count, c->trust));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, c->graph.count, c->seeds->classes, &c->judged));
    for (size_t m = 0; m < c->count; m++) {
        if (c->trust[m].weight < least_member)
            c->trust[m].weight = 0;
        lp_blend_add(&c->held_out[m], c->trust[m], &c->judged);
    }
    lp_blend_finish(ctx, &c->judged);
    return LP_OK;
}

static lp_status score(lp_context *ctx, const committee *c, const member *one, size_t first,
                       lp_matrix *scores) {
    const lp_seeds *seeds = c->seeds;
    if (one->learner) {
        const lp_matrix x = lp_matrix_slice(&seeds->views->at[one->view].x, first, scores->rows);
        const lp_rows rows = lp_all_rows(&x);
        return one->learner->score(ctx, one->state, &rows, scores);
    }
    /* The correction leaves nearly every node sure, as the votes that the graph was judged by are
     * not. */
    for (size_t i = 0; i < scores->rows; i++) {
        const float *shares =
            lp_float_row(&c->graph.values, (size_t)seeds->graph->node_of[first + i]);
        for (size_t class = 0; class < seeds->classes; class ++)
            lp_float_row(scores, i)[class] = c->clarity * shares[class];
    }
    return LP_OK;
}

static lp_status start_sums(lp_context *ctx, const committee *c, lp_matrix *sums) {
    LP_SCRATCH(scratch);
    float *offsets;
    LP_NEW(ctx, &scratch, offsets, sums->columns);
    for (size_t i = 0; i < c->graph.count; i++)
        offsets[c->classes[i]]++;
    for (size_t class = 0; class < sums->columns; class ++)
        offsets[class] = -evening * logf(offsets[class]);
    for (size_t row = 0; row < sums->rows; row++)
        memcpy(lp_row(sums, row), offsets, lp_row_size(sums));
    return LP_OK;
}

static lp_status vote(lp_context *ctx, committee *c, lp_spread *spread) {
    const lp_seeds *seeds = c->seeds;
    LP_SCRATCH(scratch);
    lp_matrix scores;
    if (c->trust[GRAPH].weight > 0)
        LP_TRY(lp_graph_correct(ctx, seeds, c->cell_of, &c->graph));
    LP_TRY(start_sums(ctx, c, &spread->probabilities));
    LP_TRY(lp_class_scores_new(ctx, &scratch, lp_min(SLAB, seeds->rows), seeds->classes, &scores));
    for (size_t first = 0; first < seeds->rows; first += SLAB) {
        LP_TRY(lp_progress(ctx, "propagating", (double)first / (double)seeds->rows));
        scores.rows = lp_min(SLAB, seeds->rows - first);
        lp_matrix sums = lp_matrix_slice(&spread->probabilities, first, scores.rows);
        for (size_t m = 0; m < c->count; m++)
            if (c->trust[m].weight > 0) {
                LP_TRY(score(ctx, c, &c->members[m], first, &scores));
                lp_blend_add(&scores, c->trust[m], &sums);
            }
    }

    lp_blend_finish(ctx, &spread->probabilities);
    return lp_discount_luck(ctx, &c->jury, &c->judged, &spread->probabilities);
}

/* The members' scores as they are: near 1 only where nearly every vote names that class. An answer
 * that its neighbours contradict counts for less in the graph's next round, so that one slip does
 * not cast doubt on them. */
static lp_status review(lp_context *ctx, committee *c, lp_matrix *held_out) {
    lp_matrix *votes = &c->held_out[GRAPH];
    LP_SCRATCH(scratch);
    float *trust;
    LP_NEW(ctx, &scratch, trust, votes->rows);
    for (int round = 0; round < REVIEW_ROUNDS && c->trust[GRAPH].weight > 0.5F; round++) {
        for (size_t i = 0; i < votes->rows; i++) {
            const float *shares = lp_float_row(votes, i);
            trust[i] = fmaxf(
                1 + shares[c->classes[i]] - shares[lp_largest(shares, held_out->columns)], 0.1F);
        }
        LP_TRY(lp_graph_border_votes(ctx, c->seeds, &c->graph, c->cell_of, trust, votes));
    }
    for (size_t m = 0; m < c->count; m++)
        lp_blend_add(&c->held_out[m], (lp_trust){.sharpness = 1, .weight = c->trust[m].weight},
                     held_out);
    return LP_OK;
}

/* A view's columns share out the weight of its members: evenly or, for those that go by importance,
 * by that. */
static lp_status find_relevance(lp_context *ctx, lp_arena *arena, const committee *c, size_t view,
                                float **factors) {
    const lp_matrix *x = &c->seeds->views->at[view].x;
    const float *importance = c->importance[view];
    float even = 0, uneven = 0;
    for (size_t m = 0; m < c->count; m++) {
        const lp_learner *learner = c->members[m].learner;
        if (c->members[m].view == view && learner &&
            (learner->needs_columns || learner->needs_importance))
            uneven += c->trust[m].weight;
        else if (c->members[m].view == view)
            even += c->trust[m].weight;
    }
    if (even + uneven < least_view)
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_moments moments;
    LP_TRY(lp_rows_moments(ctx, &scratch, &(lp_rows){*x, c->graph.rows, c->graph.count}, &moments));
    double important = FLT_MIN;
    for (size_t j = 0; importance && j < x->columns; j++)
        important += importance[j] * moments.variance[j];
    const double all = lp_total_variance(&moments, x->columns) + FLT_MIN;
    LP_NEW(ctx, arena, *factors, x->columns);
    for (size_t j = 0; j < x->columns; j++)
        (*factors)[j] =
            (float)sqrt(even / all + (importance ? uneven * importance[j] / important : 0));
    return LP_OK;
}

static lp_status decide(lp_context *ctx, const lp_seeds *seeds, lp_spread *spread) {
    const lp_graph *graph = seeds->graph;
    LP_SCRATCH(scratch);
    bool *reached;
    LP_TRY(lp_reached_parts(ctx, &scratch, seeds, &reached));
    spread->groups = seeds->classes;
    for (size_t row = 0; row < seeds->rows; row++) {
        const float *probabilities = lp_float_row(&spread->probabilities, row);
        const size_t best = lp_largest(probabilities, seeds->classes);
        spread->labels[row] = spread->group_of[row] =
            reached[graph->part_of[graph->node_of[row]]] ? (int32_t)best : LP_NO_CLASS;
        spread->remoteness[row] = -probabilities[best];
    }
    return LP_OK;
}

static lp_status convene(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds,
                         lp_spread *spread) {
    LP_SCRATCH(scratch);
    committee c = {.seeds = seeds};
    LP_TRY(seat(ctx, &scratch, &c));
    LP_TRY(weigh(ctx, &scratch, &c));
    LP_TRY(
        lp_matrix_new(ctx, arena, LP_FLOAT, seeds->rows, seeds->classes, &spread->probabilities));
    LP_TRY(lp_matrix_new(ctx, arena, LP_FLOAT, c.graph.count, seeds->classes, &spread->held_out));
    LP_TRY(review(ctx, &c, &spread->held_out));
    LP_TRY(vote(ctx, &c, spread));
    for (size_t view = 0; seeds->views->count > 1 && view < seeds->views->count; view++)
        LP_TRY(find_relevance(ctx, arena, &c, view, &spread->relevance.factors[view]));
    const lp_view *columns = lp_views_columns(seeds->views);
    if (columns) {
        LP_NEW(ctx, arena, spread->importance, columns->x.columns);
        memcpy(spread->importance, c.importance[columns - seeds->views->at],
               lp_row_size(&columns->x));
    }
    spread->graph_weight = c.trust[GRAPH].weight;
    return decide(ctx, seeds, spread);
}

const lp_propagator lp_propagator_committee = {
    .choice = {"committee",
               "the graph, trees, kernel and linear models, trusted as the answers decide"},
    .needs_space = true,
    .needs_graph = true,
    .spread = convene};
