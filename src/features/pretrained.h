/* Which pretrained encoder a pool's features use, or could. */
#pragma once

#include "base/store.h"
#include "dataset/data.h"
#include "encoder/published.h"

/* The encoder that the pool would gain from and that is not fetched, or NULL. */
const lp_published *lp_encoder_to_offer(const lp_data *pool);
/* Notes that offer, or that an encoder was named in vain, given whether the features look for one.
 */
void lp_advise_encoder(const lp_context *ctx, const lp_data *pool, bool sought);
/* The sum of the encoder that `features=all` would use, or 0. */
lp_status lp_encoder_in_use(lp_context *ctx, const lp_data *pool, uint64_t *sum);
/* The name of the one that a store's features were just learned with, or NULL. */
const char *lp_encoder_of_store(const lp_store *store);
