/* The encoders that `fetch` gets and `auto` uses. */
#pragma once

#include "encoder/config.h"

typedef struct lp_published {
    const char *nickname; /* What `fetch` calls it. */
    const char *name;     /* On Hugging Face. */
    const char *revision; /* That has these files, should its main branch move on. */
    const char *licence;
    int megabytes;
    uint64_t weights_sum;
    const char *sha256[LP_MODEL_FILES]; /* NULL for a file that is not needed. */
} lp_published;

/* One for each medium. */
extern const lp_published lp_published_encoders[2];

/* By its nickname, or its name with or without the owner; NULL for any other. */
const lp_published *lp_published_called(const char *name);
