/* Rows as each of several feature methods describes them. */
#pragma once

#include "features/method.h"

enum { LP_MOST_VIEWS = 10 };

typedef struct lp_view {
    const lp_feature_method *method;
    lp_matrix x;
    /* A derived view exists only for the pool. Its columns stand for those of the view `source`,
     * from `first` on, which is what a classifier sees in its place. */
    size_t source, first;
} lp_view;

typedef struct lp_views {
    lp_view at[LP_MOST_VIEWS];
    size_t count;
} lp_views;

typedef struct lp_view_text {
    char text[2];
} lp_view_text;

/* What a store calls a view: its number. */
static inline lp_view_text lp_view_name(size_t number) {
    return (lp_view_text){{(char)('0' + number)}};
}

/* The view, other than the main one, that has a table's own columns; NULL if there is none. */
static inline const lp_view *lp_views_columns(const lp_views *views) {
    for (size_t v = 1; v < views->count; v++)
        if (views->at[v].method->keeps_columns)
            return &views->at[v];
    return NULL;
}
