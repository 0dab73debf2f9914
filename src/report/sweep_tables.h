/* A sweep's figures as tables and as JSON. */
#pragma once

#include "experiment/costs.h"
#include "render/table.h"
#include "report/json.h"

typedef struct lp_sweep_tables {
    lp_table accuracy, cost, differences;
} lp_sweep_tables;

lp_status lp_sweep_tabulate(lp_context *ctx, lp_arena *arena, const lp_costs *costs,
                            lp_sweep_tables *tables);

/* NULL if memory runs out. */
json_t *lp_sweep_json(const lp_costs *costs);
