/* The contact sheet: rows in a grid, each with its number beneath. */
#pragma once

#include "dataset/data.h"

/* Writes a PNG file. Of more rows than one picture can show, it draws the first, with a note. */
lp_status lp_sheet_draw(lp_context *ctx, lp_arena *arena, const lp_data *data, const int32_t *rows,
                        size_t count, lp_buffer *png);
