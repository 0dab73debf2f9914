/* Text in another encoding than UTF-8, through iconv. */
#pragma once

#include "base/files/input.h"

/* Reads all the rest of the input, and gives it as UTF-8. */
lp_status lp_input_recode(lp_context *ctx, lp_input *input, const char *encoding);
