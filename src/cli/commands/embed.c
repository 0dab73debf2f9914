#include "cli/cli.h"

#include "base/files/names.h"
#include "base/files/paths.h"
#include "cli/team.h"
#include "encoder/embed.h"
#include "encoder/find.h"
#include "io/writers.h"

#include <string.h>

typedef struct options {
    const char *out;
    size_t side;
} options;

static const lp_setting settings[] = {
    {"out", "FILE.npy", "where the vectors go, a row for each of DATA's",
     LP_FIELD(TEXT, options, out)},
    {"side", "PIXELS", "the size at which the encoder sees pictures (its own, usually 224)",
     LP_FIELD(COUNT, options, side), 1, 4096},
    {0}};

static lp_status check_options(lp_context *ctx, const options *given) {
    if (!given->out || !lp_name_fits(given->out, "*.npy"))
        return LP_FAIL(ctx, LP_BAD_OPTION, "embed needs --out FILE.npy");
    return lp_output_check(ctx, given->out, false);
}

static lp_status set_side(lp_context *ctx, size_t side, const lp_encoder *encoder,
                          lp_subjects *subjects) {
    const size_t patch = encoder->config.patch;
    if (subjects->medium != LP_PICTURES)
        return LP_FAIL(ctx, LP_BAD_OPTION, "--side is for pictures");
    if (side % patch || side / patch > LP_MOST_PATCHES)
        return LP_FAIL(ctx, LP_BAD_OPTION, "--side must be a multiple of %zu, up to %zu", patch,
                       patch * LP_MOST_PATCHES);
    subjects->side = side / patch;
    return LP_OK;
}

/* Rank r of n takes the rows r, r + n and so on, and rank 0 gets the vectors of all. */
static lp_status embed_together(cli *app, const cli_team *team, const lp_encoder *encoder,
                                const lp_subjects *subjects, lp_embedded *all) {
    lp_context *ctx = &app->ctx;
    const size_t rows = subjects->data->values.rows;
    if (team->place.size == 1)
        return lp_embed(ctx, &app->arena, encoder, subjects, &(lp_rows){.count = rows}, all);
    int32_t *own;
    size_t count = 0;
    uint64_t digest = lp_key_of_pair(encoder->sum, subjects->side);
    LP_NEW(ctx, &app->arena, own, rows);
    for (size_t row = 0; row < rows; row++) {
        digest = lp_key_of_pair(digest, lp_subject_key(subjects, row));
        if (row % (size_t)team->place.size == (size_t)team->place.rank)
            own[count++] = (int32_t)row;
    }
    LP_TRY(lp_embed(ctx, &app->arena, encoder, subjects, &(lp_rows){.index = own, .count = count},
                    all));
    const lp_matrix share = all->vectors;
    if (team->place.rank == 0)
        LP_TRY(lp_matrix_new(ctx, &app->arena, LP_FLOAT, rows, share.columns, &all->vectors));
    return cli_team_gather(ctx, team, digest, &share, &all->vectors, &all->computed);
}

static lp_status write_result(cli *app, const char *path, const lp_encoder *encoder,
                              const lp_subjects *subjects, const lp_embedded *embedded) {
    const lp_matrix *vectors = &embedded->vectors;
    const size_t side = subjects->side * encoder->config.patch;
    LP_OUTPUTS(outputs);
    FILE *stream;
    LP_TRY(lp_outputs_open(&app->ctx, &outputs, path, &stream));
    lp_export_floats(stream, vectors);
    LP_TRY(lp_data_commit(&app->ctx, subjects->data, &outputs));
    const lp_sum_text sum = lp_encoder_sum(encoder);
    cli_row(app, "Encoder", "%s (%s)", encoder->name, sum.text);
    if (side)
        cli_row(app, "Pictures", "%zux%zu", side, side);
    cli_row(app, "Vectors", "%zu of %zu values, %zu of them newly computed", vectors->rows,
            vectors->columns, embedded->computed);
    cli_row(app, "Written to", "%s", path);
    const char *name;
    LP_TRY(lp_spell_name(&app->ctx, &app->arena, encoder->name, &name));
    json_auto_t *result = json_pack(
        "{s:s, s:s, s:o, s:o, s:o, s:o}", "encoder", name, "sum", sum.text, "side",
        side ? lp_json_count(side) : json_null(), "rows", lp_json_count(vectors->rows), "columns",
        lp_json_count(vectors->columns), "computed", lp_json_count(embedded->computed));
    return cli_json(app, result);
}

static lp_status embed_in_team(cli *app, const cli_team *team, const options *given) {
    lp_context *ctx = &app->ctx;
    LP_AUTO(lp_data_release) lp_data *data = NULL;
    LP_ENCODER(encoder);
    lp_subjects subjects;
    lp_embedded embedded;
    if (team->place.rank > 0) {
        ctx->note = NULL;
        ctx->progress = NULL;
    }
    if (!cli_text(app, "threads"))
        ctx->threads = cli_team_threads(ctx, team);
    LP_TRY(cli_read_data(app, 0, &data));
    LP_TRY(lp_encoder_for(ctx, &app->arena, data, &encoder, &subjects));
    if (given->side)
        LP_TRY(set_side(ctx, given->side, &encoder, &subjects));
    if (data->test)
        lp_note(ctx, "the test set of %s gets no vectors; embed it on its own", data->source);
    LP_TRY(embed_together(app, team, &encoder, &subjects, &embedded));
    return team->place.rank ? LP_OK : write_result(app, given->out, &encoder, &subjects, &embedded);
}

static lp_status embed(cli *app) {
    options given = {0};
    cli_team team;
    LP_TRY(cli_apply(app, settings, &given));
    LP_TRY(check_options(&app->ctx, &given));
    lp_status status = cli_team_join(&app->ctx, &team);
    if (status == LP_OK)
        status = embed_in_team(app, &team, &given);
    return cli_team_leave(&app->ctx, &team, status);
}

const cli_command cli_embed = {
    .choice = {"embed", "write a pretrained encoder's vectors for pictures or text"},
    .operands = "DATA",
    .least = 1,
    .most = 1,
    .run = embed,
    .tables = {settings, cli_data_settings}};
