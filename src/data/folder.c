#include "data/folder.h"

#include <unistd.h>

/* The first of `folder/<prefix><name>[.gz]` that exists, or NULL. Both lists end with NULL. */
static lp_status find_file(lp_context *ctx, lp_arena *arena, const char *folder,
                           const char *const *prefixes, const char *const *names,
                           const char **path) {
    for (; *prefixes; prefixes++)
        for (const char *const *name = names; *name; name++)
            for (int gzipped = 0; gzipped <= 1; gzipped++) {
                LP_TRY(lp_format(ctx, arena, path, "%s/%s%s%s", folder, *prefixes, *name,
                                 gzipped ? ".gz" : ""));
                if (access(*path, F_OK) == 0)
                    return LP_OK;
            }
    *path = NULL;
    return LP_OK;
}

static lp_status find_part(lp_context *ctx, lp_arena *arena, const char *folder,
                           const char *const *prefixes, lp_part_files *part) {
    static const char *const values[] = {"-images-idx3-ubyte", "-images.idx3-ubyte", ".csv", NULL};
    static const char *const labels[] = {"-labels-idx1-ubyte", "-labels.idx1-ubyte", NULL};
    LP_TRY(find_file(ctx, arena, folder, prefixes, values, &part->values));
    LP_TRY(find_file(ctx, arena, folder, prefixes, labels, &part->labels));
    if (part->labels && !part->values)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: its images, %s%s.gz, are missing", part->labels,
                       prefixes[0], values[0]);
    return LP_OK;
}

lp_status lp_folder_parts(lp_context *ctx, lp_arena *arena, const char *folder, lp_part_files *pool,
                          lp_part_files *test) {
    LP_TRY(find_part(ctx, arena, folder, (const char *[]){"train", NULL}, pool));
    LP_TRY(find_part(ctx, arena, folder, (const char *[]){"t10k", "test", NULL}, test));
    if (!pool->values)
        return LP_FAIL(ctx, LP_BAD_INPUT,
                       "%s: holds neither train-images-idx3-ubyte.gz nor train.csv", folder);
    return LP_OK;
}
