/* Hierarchies of clusters, from single rows up to one cluster. */
#pragma once

#include "toolbox/methods/job.h"
#include "toolbox/methods/links.h"

typedef enum lp_linkage_kind { LP_WARD, LP_COMPLETE, LP_AVERAGE, LP_SINGLE } lp_linkage_kind;

/* Fills a merge for each row but one, in no particular order. */
typedef lp_status lp_linker(lp_context *ctx, const lp_matrix *x, lp_linkage_kind kind,
                            lp_merge *merges);

lp_linker lp_link_ward;   /* ward.c */
lp_linker lp_link_chain;  /* chain.c: complete and average. */
lp_linker lp_link_single; /* single.c */

/* Merges only linked clusters, until each part is one: a merge for each row but one a part, in
 * order. */
lp_status lp_link_graph(lp_context *ctx, const lp_matrix *x, const lp_links *links,
                        lp_linkage_kind kind, lp_merge *merges);

/* The merges, in order, that join the parts of a graph by their centres. */
lp_status lp_link_parts(lp_context *ctx, const lp_matrix *x, const lp_links *links,
                        lp_linkage_kind kind, lp_merge *merges);

/* Sorts by height, and keeps the order of equals. */
lp_status lp_merges_sort(lp_context *ctx, lp_merge *merges, size_t count);
