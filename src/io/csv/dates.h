/* Dates and times of day in a table's cells. */
#pragma once

#include "dataset/data.h"

/* Whether the cell is a date or a time of this style, and its value if it is. */
bool lp_parse_date(const char *cell, lp_style style, double *value);
