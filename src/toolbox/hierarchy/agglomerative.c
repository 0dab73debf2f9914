#include "base/sets.h"
#include "kmeans/means.h"
#include "toolbox/hierarchy/linkage.h"

#include <math.h>

static const struct linkage {
    lp_choice choice;
    lp_linker *link;
} linkages[] = {
    [LP_WARD] = {{"ward", "by the rise in the squared distances to the centres"}, lp_link_ward},
    [LP_COMPLETE] = {{"complete", "by the farthest two members"}, lp_link_chain},
    [LP_AVERAGE] = {{"average", "by the mean distance between members"}, lp_link_chain},
    [LP_SINGLE] = {{"single", "by the nearest two members"}, lp_link_single},
};

const lp_choices lp_linkages = LP_CHOICES("linkage", linkages);

static lp_status link_all(lp_context *ctx, const lp_matrix *x, lp_linkage_kind kind,
                          lp_merge *merges) {
    LP_TRY(linkages[kind].link(ctx, x, kind, merges));
    return lp_merges_sort(ctx, merges, x->rows - 1);
}

lp_status lp_link_parts(lp_context *ctx, const lp_matrix *x, const lp_links *links,
                        lp_linkage_kind kind, lp_merge *merges) {
    if (links->parts == 1)
        return LP_OK;
    LP_SCRATCH(scratch);
    lp_groups parts;
    double *means;
    lp_matrix centres;
    LP_TRY(lp_groups_build(ctx, &scratch, links->part_of, x->rows, links->parts, &parts));
    LP_TRY(lp_group_means(ctx, &scratch, x, &parts, &means));
    LP_TRY(lp_narrow(ctx, &scratch, means, links->parts, x->columns, &centres));
    LP_TRY(link_all(ctx, &centres, kind, merges));
    for (lp_merge *merge = merges; merge < merges + links->parts - 1; merge++)
        *merge = (lp_merge){*lp_group_members(&parts, (size_t)merge->a),
                            *lp_group_members(&parts, (size_t)merge->b), merge->height};
    return LP_OK;
}

static lp_status link_neighbours(lp_context *ctx, const lp_cluster_job *job, lp_linkage_kind kind,
                                 lp_merge *merges) {
    const size_t rows = job->x->rows;
    LP_SCRATCH(scratch);
    lp_links links;
    LP_TRY(lp_links_build(ctx, &scratch, job->x, job->options.neighbors, &links));
    LP_TRY(lp_link_graph(ctx, job->x, &links, kind, merges));
    LP_TRY(lp_link_parts(ctx, job->x, &links, kind, merges + rows - links.parts));
    /* Parts join last, so in a dendrogram they do it above all else. */
    double top = 0;
    for (size_t i = 0; i + 1 < rows; i++)
        if (i < rows - links.parts)
            top = fmax(top, merges[i].height);
        else
            merges[i].height += top;
    if (links.parts > 1)
        lp_note(ctx, "the neighbour graph has %zu parts, %s", links.parts,
                links.parts <= job->options.clusters
                    ? "which are kept apart"
                    : "more than the clusters; those with the nearest centres are joined");
    return LP_OK;
}

static lp_status fit(lp_context *ctx, lp_cluster_job *job) {
    const size_t rows = job->x->rows;
    lp_partition *p = job->partition;
    const struct linkage *linkage;
    LP_CHOOSE(ctx, &lp_linkages, job->options.linkage, linkage);
    const lp_linkage_kind kind = (lp_linkage_kind)(linkage - linkages);
    LP_NEW(ctx, job->arena, p->merges, rows - 1);
    LP_TRY(job->options.neighbors ? link_neighbours(ctx, job, kind, p->merges)
                                  : link_all(ctx, job->x, kind, p->merges));
    LP_TRY(lp_sets_new(ctx, job->arena, rows, &p->assignments));
    for (size_t i = 0; i < rows - job->options.clusters; i++)
        lp_sets_join(p->assignments, p->merges[i].a, p->merges[i].b);
    p->clusters = lp_sets_number(p->assignments, rows);
    return LP_OK;
}

const lp_clusterer lp_cluster_agglomerative = {
    .choice = {"agglomerative", "a hierarchy: the nearest two clusters merge, again and again"},
    .fit = fit,
    .rule = LP_NEAREST_ROW,
    .options = {"clusters", "linkage", "neighbors"}};
