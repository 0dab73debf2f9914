/* Where encoders and their vectors lie. Nothing here touches the network. */
#pragma once

#include "encoder/encoder.h"
#include "encoder/published.h"
#include "encoder/subjects.h"

#include <limits.h>

/* Empty where there is none. */
typedef struct lp_path {
    char text[PATH_MAX];
} lp_path;

/* A name in a part of the user's cache folder. It need not exist. */
lp_path lp_cache_path(const char *part, const char *name);
/* Where `fetch` puts a model. */
lp_path lp_fetched_folder(const char *name);
/* The folder with the weights of a model in the Hugging Face cache. */
lp_path lp_hub_folder(const char *name);

static inline const char *lp_encoder_wanted(const lp_data *data) {
    return data->encoder ? data->encoder : "auto";
}

bool lp_is_fetched(const lp_published *published);
/* Opens a folder, or else the model of that name in our cache or in Hugging Face's. */
lp_status lp_encoder_find(lp_context *ctx, const char *name, lp_encoder *encoder);
/* Opens the encoder that the data names, or else the published one for its medium, and says
 * what it is to be shown. */
lp_status lp_encoder_for(lp_context *ctx, lp_arena *arena, const lp_data *data, lp_encoder *encoder,
                         lp_subjects *subjects);
