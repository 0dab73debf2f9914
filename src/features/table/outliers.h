/* A few rows that lie absurdly far from all others are more likely errors than data. */
#pragma once

#include "features/method.h"

/* Names them in one note, if there are any. */
lp_status lp_note_outliers(lp_context *ctx, const lp_data *pool);
