/* The clustering methods. Each is a file that defines a row of the table in method.c. */
#pragma once

#include "base/settings.h"
#include "toolbox/methods/job.h"

extern const lp_choices lp_clusterers;
/* Describes lp_cluster_options, but for the features. */
extern const lp_setting lp_cluster_settings[];

bool lp_clusterer_reads(const lp_clusterer *method, const char *setting);

lp_status lp_partition_find(lp_context *ctx, lp_arena *arena, const lp_matrix *x,
                            const lp_cluster_options *options, lp_partition *partition,
                            lp_store *store);
