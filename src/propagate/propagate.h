/* Propagation: from the answered rows to a label for the others. */
#pragma once

#include "base/choices.h"
#include "dataset/classes.h"
#include "features/join.h"
#include "graph/graph.h"

typedef struct lp_seeds {
    size_t rows, classes;
    const int32_t *answer_of; /* Each row's answer, or LP_NO_CLASS. */
    /* For methods that need clusters, which are those of the questions: each row's, its squared
     * distance to the middle of it, and the answer that each cluster got. */
    const int32_t *cluster_of;
    const float *squared;
    const int32_t *cluster_class;
    size_t clusters;
    /* For methods that need them: the graph, and the features in which questions were chosen. */
    const lp_graph *graph;
    const lp_matrix *space;
    const lp_views *views;
} lp_seeds;

typedef struct lp_spread {
    int32_t *labels;   /* LP_NO_CLASS where no answer reaches. */
    float *remoteness; /* The percentile keeps the rows where this is least... */
    int32_t *group_of; /* ...within each of these groups. */
    size_t groups;
    /* A method that judges itself by held-out answers gives these too; the others leave them empty.
     */
    lp_matrix probabilities; /* Of each row and class. */
    lp_matrix held_out; /* The share of the votes for each class at each answered row in turn, had
                           it no answer. */
    lp_relevance relevance; /* What the classifier should see. */
    float *importance;      /* Of each of a table's encoded columns, or NULL. */
    float graph_weight;     /* The share of the trust that the graph has. */
} lp_spread;

typedef struct lp_propagator {
    lp_choice choice;
    bool needs_clusters, needs_graph, needs_space;
    /* Fills the spread's arrays, and may add others in `arena`; NULL to propagate nothing. */
    lp_status (*spread)(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, lp_spread *spread);
} lp_propagator;

extern const lp_choices lp_propagators;
extern const lp_propagator lp_propagator_committee, lp_propagator_cluster, lp_propagator_graph,
    lp_propagator_laplace, lp_propagator_spreading, lp_propagator_poisson,
    lp_propagator_poisson_mbo, lp_propagator_self_training;

/* Runs the method; answered rows keep their answers whatever it says. */
lp_status lp_propagate(lp_context *ctx, lp_arena *arena, const lp_propagator *method,
                       const lp_seeds *seeds, lp_spread *spread);

/* Marks the parts of the seeds' graph that have an answer. */
lp_status lp_reached_parts(lp_context *ctx, lp_arena *arena, const lp_seeds *seeds, bool **reached);

/* Marks the labelled rows that lie at or below their group's percentile of remoteness. */
lp_status lp_spread_keep(lp_context *ctx, const lp_spread *spread, size_t rows, double percentile,
                         bool *kept);
