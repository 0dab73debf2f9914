/* The report of the tutorial. */
#pragma once

#include "experiment/grid.h"
#include "experiment/tutorial.h"
#include "render/table.h"

typedef struct lp_lesson {
    const lp_tutorial *tutorial;
    const lp_answers *answers; /* The typed labels. */
    lp_ladder typed, truth;
    const lp_grid *grid; /* NULL if there was no search. */
} lp_lesson;

lp_status lp_lesson_tabulate(lp_context *ctx, lp_arena *arena, const lp_lesson *lesson,
                             lp_table *table);
/* `argv` is the command that makes the report, NULL after the last. */
lp_status lp_lesson_page(lp_context *ctx, FILE *stream, const lp_lesson *lesson, char *const *argv);
