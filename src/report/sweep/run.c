/* A whole sweep in one call, for other programs than ours. */
#include "experiment/sweep/desk.h"
#include "experiment/sweep/plan.h"
#include "report/sweep/json.h"
#include "report/sweep/page.h"
#include "session/options.h"

static lp_status read_options(lp_context *ctx, lp_arena *arena, const char *const *options,
                              lp_givens *givens) {
    const lp_setting *const tables[] = {lp_design_settings, lp_protocol_settings,
                                        lp_option_settings};
    size_t count = 0;
    while (options && options[2 * count])
        if (!options[2 * count++ + 1])
            return LP_FAIL(ctx, LP_BAD_OPTION, "`%s` needs a value", options[2 * count - 2]);
    lp_given *given;
    LP_NEW(ctx, arena, given, count);
    for (size_t i = 0; i < count; i++) {
        given[i].text = options[2 * i + 1];
        for (size_t t = 0; t < LP_COUNT(tables) && !given[i].setting; t++)
            given[i].setting = lp_setting_find(tables[t], options[2 * i]);
        if (!given[i].setting)
            return LP_FAIL(ctx, LP_BAD_OPTION, "a sweep has no option `%s`", options[2 * i]);
    }
    *givens = (lp_givens){.at = given, .count = count};
    return LP_OK;
}

/* The command that makes the same sweep, but for the caller's own methods. */
static lp_status spell_command(lp_context *ctx, lp_arena *arena, const lp_sweep *sweep,
                               lp_givens givens, char *const **argv) {
    const char **words;
    LP_NEW(ctx, arena, words, sweep->subject_count + givens.count + 4);
    *argv = (char *const *)words;
    *words++ = "labelprop";
    *words++ = "sweep";
    for (size_t d = 0; d < sweep->subject_count; d++)
        *words++ = sweep->subjects[d].data->source;
    for (const lp_given *given = givens.at; given < givens.at + givens.count; given++) {
        const bool flag = given->setting->type == LP_SETTING_FLAG;
        LP_TRY(lp_format(ctx, arena, words++, "--%s%s%s", given->setting->name, flag ? "" : "=",
                         flag ? "" : given->text));
    }
    return lp_format(ctx, arena, words, "--seed=%u", sweep->seed);
}

lp_status lp_sweep_run(lp_context *ctx, const lp_sweep_request *request, char **json) {
    LP_TRY(lp_context_check(ctx));
    LP_SCRATCH(scratch);
    LP_DESK(desk);
    lp_givens givens;
    lp_design design;
    lp_sweep sweep;
    lp_findings findings;
    LP_TRY(read_options(ctx, &scratch, request->options, &givens));
    LP_TRY(lp_design_read(ctx, &scratch, givens, &design));
    LP_TRY(lp_sweep_plan(ctx, &scratch, &design, request, &sweep));
    LP_TRY(lp_desk_open(ctx, &sweep, request->out, &desk));
    LP_TRY(lp_trials_run(ctx, &sweep, &desk.dealer));
    LP_TRY(lp_findings_make(ctx, &scratch, &sweep, &findings));
    json_auto_t *result = lp_sweep_json(&findings);
    if (request->out) {
        LP_OUTPUTS(outputs);
        char *const *argv;
        LP_TRY(spell_command(ctx, &scratch, &sweep, givens, &argv));
        LP_TRY(lp_sweep_report(ctx, &outputs, request->out, &findings, result, argv));
        LP_TRY(lp_outputs_commit(ctx, &outputs));
    }
    *json = json_dumps(result, JSON_REAL_PRECISION(15));
    return *json ? LP_OK : LP_FAIL(ctx, LP_NO_MEMORY, "out of memory");
}
