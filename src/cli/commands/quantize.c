#include "cli/cli.h"

#include "image/image.h"
#include "render/palette.h"

#include <string.h>

typedef struct options {
    size_t colors, sample;
    const char *compare;
} options;

static const lp_setting settings[] = {
    {"colors", "K", "the colours to keep (8)", LP_FIELD(COUNT, options, colors), 1, 256},
    {"sample", "N", "pixels to fit on (1,000 a colour, and at least 30,000)",
     LP_FIELD(COUNT, options, sample), 1, 1e9},
    {"compare", "FILE", "also write a PNG file of the picture before and after",
     LP_FIELD(TEXT, options, compare)},
    {0}};

static json_t *palette_json(const lp_palette *palette) {
    json_t *colours = json_array();
    for (size_t c = 0; c < palette->count; c++)
        lp_json_push(&colours, json_pack("[iii]", palette->colours[c][0], palette->colours[c][1],
                                         palette->colours[c][2]));
    return colours;
}

static lp_status check_name(lp_context *ctx, const char *name) {
    const char *type = lp_image_type_of_name(name);
    if (type && strcmp(type, "PNG") != 0)
        return LP_FAIL(ctx, LP_BAD_OPTION, "%s: would be a PNG file, not %s", name, type);
    return lp_output_check(ctx, name, false);
}

/* What is fully transparent has no say in the colours, and takes the first. */
static lp_status find_palette(lp_context *ctx, const lp_image *image, const options *given,
                              lp_palette *palette, uint8_t *places) {
    const size_t count = image->shape.height * image->shape.width, channels = image->shape.channels;
    LP_SCRATCH(scratch);
    uint8_t *visible = image->pixels;
    size_t seen = image->alpha ? 0 : count;
    if (image->alpha)
        LP_NEW_GRID(ctx, &scratch, visible, count, channels);
    for (size_t i = 0; image->alpha && i < count; i++)
        if (image->alpha[i])
            memcpy(visible + channels * seen++, image->pixels + channels * i, channels);
    LP_TRY(lp_quantize(ctx, visible, lp_max(seen, 1), channels, given->colors, given->sample,
                       palette, places));
    for (size_t i = count; image->alpha && i--;)
        places[i] = image->alpha[i] ? places[--seen] : 0;
    return LP_OK;
}

static lp_status quantize(cli *app) {
    lp_context *ctx = &app->ctx;
    options given = {.colors = 8};
    lp_image image;
    lp_palette palette;
    uint8_t *places;
    LP_TRY(cli_apply(app, settings, &given));
    LP_TRY(check_name(ctx, app->operands[1]));
    if (given.compare) {
        LP_TRY(check_name(ctx, given.compare));
        if (strcmp(given.compare, app->operands[1]) == 0)
            return LP_FAIL(ctx, LP_BAD_OPTION, "--compare needs a file of its own");
    }
    LP_INPUT(input);
    LP_TRY(lp_input_open(ctx, app->operands[0], &input));
    LP_TRY(
        lp_image_decode(ctx, &app->arena, &input, &(lp_image_options){.keep_alpha = true}, &image));
    if (image.more_pages)
        lp_note(ctx, "%s: only its first page or frame is read", input.name);
    const lp_shape shape = image.shape;
    LP_NEW_GRID(ctx, &app->arena, places, shape.height, shape.width);
    LP_TRY(find_palette(ctx, &image, &given, &palette, places));
    if (palette.count < given.colors)
        lp_note(ctx, "the %s only %zu colours", given.sample ? "sample has" : "picture has",
                palette.count);

    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(ctx, &outputs, app->operands[1], &stream));
    LP_TRY(lp_palette_write(ctx, stream, &image, &palette, places));
    if (given.compare) {
        LP_TRY(lp_outputs_open(ctx, &outputs, given.compare, &stream));
        LP_TRY(lp_palette_compare(ctx, stream, &image, &palette, places));
    }
    LP_TRY(lp_outputs_spare(ctx, &outputs, app->operands[0]));
    LP_TRY(lp_outputs_commit(ctx, &outputs));
    cli_row(app, "Picture", "%zux%zu", shape.height, shape.width);
    cli_row(app, "Colours", "%zu", palette.count);
    cli_row(app, "Mean squared error", "%.2f", palette.error);
    cli_row(app, "Written to", "%s", app->operands[1]);
    json_auto_t *result =
        json_pack("{s:o, s:o, s:o, s:o, s:f}", "height", lp_json_count(shape.height), "width",
                  lp_json_count(shape.width), "colors", lp_json_count(palette.count), "palette",
                  palette_json(&palette), "error", palette.error);
    return cli_json(app, result);
}

const cli_command cli_quantize = {
    {"quantize", "redraw a picture in fewer colours"}, "IN OUT.png", 2, 2, quantize, {settings}};
