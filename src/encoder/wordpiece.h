/* BERT's tokenizer: a text is cut at spaces and punctuation, and each word into the longest pieces
 * that the vocabulary has. */
#pragma once

#include "base/lookup.h"
#include "encoder/config.h"

enum { LP_SPECIAL_TOKENS = 5 };

typedef struct lp_wordpiece {
    lp_spelling_rules rules;
    lp_lookup pieces;
    int32_t special[LP_SPECIAL_TOKENS];
} lp_wordpiece;

/* Takes the files as lp_encoder_config_parse does. The lookup gets `config->words` keys. */
lp_status lp_wordpiece_parse(lp_context *ctx, lp_arena *arena, const lp_input files[LP_MODEL_FILES],
                             const lp_encoder_config *config, lp_wordpiece *wordpiece);
/* Lists at most `most` tokens, with the two that begin and end every text, and returns how many. */
size_t lp_wordpiece_split(const lp_wordpiece *wordpiece, const char *text, size_t most,
                          int32_t *tokens);
