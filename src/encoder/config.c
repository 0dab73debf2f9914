#include "encoder/config.h"

#include "kernels/encoder.h"

#include <jansson.h>
#include <string.h>

const char *const lp_model_file_names[] = {[LP_CONFIG_FILE] = "config.json",
                                           [LP_PREPROCESSOR_FILE] = "preprocessor_config.json",
                                           [LP_TOKENIZER_FILE] = "tokenizer_config.json",
                                           [LP_SENTENCE_FILE] = "sentence_bert_config.json",
                                           [LP_POOLING_FILE] = "1_Pooling/config.json",
                                           [LP_VOCABULARY_FILE] = "vocab.txt",
                                           [LP_PIECES_FILE] = "tokenizer.json",
                                           [LP_WEIGHTS_FILE] = "model.safetensors"};

typedef struct parser {
    lp_context *ctx;
    const lp_input *files;
    json_t *roots[LP_VOCABULARY_FILE];
} parser;

static void release_parser(parser *p) {
    for (size_t i = 0; i < LP_COUNT(p->roots); i++)
        json_decref(p->roots[i]);
}

static lp_status unsupported(const parser *p, lp_model_file file, const char *key) {
    return LP_FAIL(p->ctx, LP_BAD_INPUT, "%s: its %s is missing, or not one that labelprop can run",
                   p->files[file].name, key);
}

/* In this and the next two, a key that is missing or null leaves the value as it was. */
static lp_status get_count(const parser *p, lp_model_file file, const char *key, size_t most,
                           size_t *count) {
    const json_t *value = json_object_get(p->roots[file], key);
    if (value && !json_is_null(value))
        *count = (size_t)json_integer_value(value);
    return *count >= 1 && *count <= most ? LP_OK : unsupported(p, file, key);
}

static bool get_flag(const parser *p, lp_model_file file, const char *key, bool usual) {
    const json_t *value = json_object_get(p->roots[file], key);
    return json_is_boolean(value) ? json_is_true(value) : usual;
}

static const char *get_text(const parser *p, const char *key, const char *usual) {
    const char *text = json_string_value(json_object_get(p->roots[LP_CONFIG_FILE], key));
    return text ? text : usual;
}

static lp_status expect_text(const parser *p, const char *key, const char *text) {
    return strcmp(get_text(p, key, text), text) == 0 ? LP_OK : unsupported(p, LP_CONFIG_FILE, key);
}

static lp_status parse_preprocessor(const parser *p, lp_encoder_config *c) {
    double edge, crop, *m = c->mean, *d = c->deviation;
    if (json_unpack(p->roots[LP_PREPROCESSOR_FILE], "{s:[FFF], s:[FFF], s:{s:F}, s:{s:F}}",
                    "image_mean", m, m + 1, m + 2, "image_std", d, d + 1, d + 2, "size",
                    "shortest_edge", &edge, "crop_size", "height", &crop) != 0 ||
        !(crop >= (double)c->patch && crop <= (double)(LP_MOST_PATCHES * c->patch) &&
          crop <= edge && edge <= 4 * crop))
        return unsupported(p, LP_PREPROCESSOR_FILE, "size, crop_size, image_mean or image_std");
    for (size_t i = 0; i < 3; i++)
        if (!(d[i] > 1e-3 && d[i] < 1e3 && m[i] >= 0 && m[i] <= 1))
            return unsupported(p, LP_PREPROCESSOR_FILE, "image_mean or image_std");
    c->side = (size_t)crop / c->patch;
    c->crop = crop / edge;
    return LP_OK;
}

static lp_status parse_dinov2(const parser *p, lp_encoder_config *c) {
    size_t ratio = 4, side = 0;
    c->medium = LP_PICTURES;
    c->first_token = true;
    if (get_flag(p, LP_CONFIG_FILE, "use_swiglu_ffn", false))
        return unsupported(p, LP_CONFIG_FILE, "use_swiglu_ffn");
    LP_TRY(get_count(p, LP_CONFIG_FILE, "mlp_ratio", 8, &ratio));
    LP_TRY(get_count(p, LP_CONFIG_FILE, "patch_size", 32, &c->patch));
    LP_TRY(get_count(p, LP_CONFIG_FILE, "image_size", LP_MOST_PATCHES * c->patch, &side));
    c->hidden = ratio * c->width;
    c->grid = side / c->patch;
    return c->grid ? parse_preprocessor(p, c) : unsupported(p, LP_CONFIG_FILE, "image_size");
}

static lp_status parse_bert(const parser *p, lp_encoder_config *c) {
    c->medium = LP_SENTENCES;
    LP_TRY(expect_text(p, "position_embedding_type", "absolute"));
    LP_TRY(get_count(p, LP_CONFIG_FILE, "intermediate_size", 1 << 15, &c->hidden));
    LP_TRY(get_count(p, LP_CONFIG_FILE, "vocab_size", 1 << 22, &c->words));
    LP_TRY(get_count(p, LP_CONFIG_FILE, "type_vocab_size", 1 << 10, &c->token_types));
    LP_TRY(get_count(p, LP_CONFIG_FILE, "max_position_embeddings", 1 << 12, &c->positions));
    c->longest = c->positions;
    LP_TRY(get_count(p, LP_SENTENCE_FILE, "max_seq_length", c->positions, &c->longest));
    if (c->longest < 2)
        return unsupported(p, LP_SENTENCE_FILE, "max_seq_length");
    c->first_token = get_flag(p, LP_POOLING_FILE, "pooling_mode_cls_token", false);
    if (c->first_token == get_flag(p, LP_POOLING_FILE, "pooling_mode_mean_tokens", !c->first_token))
        return unsupported(p, LP_POOLING_FILE, "pooling mode");
    const bool lower_case = get_flag(p, LP_TOKENIZER_FILE, "do_lower_case", true);
    c->rules = (lp_spelling_rules){
        .lower_case = lower_case,
        .strip_accents = get_flag(p, LP_TOKENIZER_FILE, "strip_accents", lower_case),
        .split_chinese = get_flag(p, LP_TOKENIZER_FILE, "tokenize_chinese_chars", true)};
    return LP_OK;
}

lp_status lp_encoder_config_parse(lp_context *ctx, const lp_input files[LP_MODEL_FILES],
                                  lp_encoder_config *config) {
    LP_AUTO(release_parser) parser p = {.ctx = ctx, .files = files};
    for (size_t i = 0; i < LP_COUNT(p.roots); i++) {
        json_error_t error;
        if (files[i].head && !(p.roots[i] = json_loadb((const char *)files[i].head,
                                                       files[i].head_size, JSON_ALLOW_NUL, &error)))
            return LP_FAIL(ctx, LP_BAD_INPUT, "%s: not JSON, from line %d on", files[i].name,
                           error.line);
    }
    const char *family = get_text(&p, "model_type", "unknown");
    const bool bert = strcmp(family, "bert") == 0;
    if (!bert && strcmp(family, "dinov2") != 0)
        return LP_FAIL(ctx, LP_BAD_INPUT, "%s: the model's type is %s, not dinov2 or bert",
                       files[LP_CONFIG_FILE].name, family);
    lp_encoder_config c = {
        .epsilon = json_number_value(json_object_get(p.roots[LP_CONFIG_FILE], "layer_norm_eps"))};
    if (!(c.epsilon > 1e-30 && c.epsilon < 1))
        return unsupported(&p, LP_CONFIG_FILE, "layer_norm_eps");
    LP_TRY(expect_text(&p, "hidden_act", "gelu"));
    LP_TRY(get_count(&p, LP_CONFIG_FILE, "num_hidden_layers", 128, &c.layers));
    LP_TRY(get_count(&p, LP_CONFIG_FILE, "hidden_size", 1 << 12, &c.width));
    LP_TRY(get_count(&p, LP_CONFIG_FILE, "num_attention_heads", c.width, &c.heads));
    LP_TRY(bert ? parse_bert(&p, &c) : parse_dinov2(&p, &c));
    if (c.width % LP_TURN || c.hidden % LP_TURN || c.width % (c.heads * LP_BAND) ||
        c.width / c.heads > LP_WIDEST_HEAD)
        return unsupported(&p, LP_CONFIG_FILE, "hidden_size or intermediate_size");
    *config = c;
    return LP_OK;
}
