#include "report/result.h"

#include "features/pretrained.h"
#include "session/options.h"

static json_t *field_json(lp_setting_type type, const void *field) {
    const lp_shape *shape = field;
    switch (type) {
    case LP_SETTING_FLAG:
        return json_boolean(*(const bool *)field);
    case LP_SETTING_TEXT:
        return json_pack("s?", *(const char *const *)field);
    case LP_SETTING_COUNT:
        return lp_json_count(*(const size_t *)field);
    case LP_SETTING_NUMBER:
        return lp_json_number(*(const double *)field);
    case LP_SETTING_SHAPE:
        return json_pack("[iii]", (int)shape->height, (int)shape->width, (int)shape->channels);
    }
    return NULL;
}

json_t *lp_settings_json(const lp_setting *settings, const void *target) {
    json_t *object = json_object();
    for (const lp_setting *setting = settings; setting->name; setting++)
        lp_json_set(&object, setting->name,
                    field_json(setting->type, (const char *)target + setting->offset));
    return object;
}

json_t *lp_rows_json(const lp_answers *answers, size_t first) {
    json_t *rows = json_array();
    for (size_t i = first; i < answers->count; i++)
        if (answers->at[i].purpose == LP_TRAIN)
            lp_json_push(&rows, lp_json_count(answers->at[i].row));
    return rows;
}

static json_t *accuracy_json(lp_tally tally) {
    return lp_json_number(lp_tally_accuracy(tally));
}

json_t *lp_audit_json(const lp_audit *audit) {
    return json_pack("{s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "rows", lp_json_count(audit->answered),
                     "unanswered", lp_json_count(audit->open), "accuracy",
                     accuracy_json((lp_tally){audit->right, audit->answered}), "low",
                     lp_json_number(audit->low), "high", lp_json_number(audit->high), "missing",
                     lp_json_count(audit->missing), "earlier_pool",
                     audit->missing ? lp_json_count(audit->earlier_rows) : json_null());
}

json_t *lp_run_json(const lp_run *run, uint32_t seed) {
    json_t *classes = json_array(), *sources = json_object(), *result = json_object();
    for (size_t c = 0; c < run->fit->classes.names.count; c++)
        lp_json_push(&classes, json_string(run->fit->classes.names.at[c]));
    for (size_t source = 0; source < LP_COUNT(run->sources); source++)
        lp_json_set(&sources, lp_source_names[source], lp_json_count(run->sources[source]));
    lp_json_set(&result, "version", json_string(lp_version()));
    lp_json_set(&result, "seed", lp_json_count(seed));
    const char *encoder = lp_encoder_of_store(&run->fit->model->store);
    if (encoder && lp_is_utf8(encoder))
        lp_json_set(&result, "encoder", json_string(encoder));
    lp_json_set(&result, "options", lp_settings_json(lp_option_settings, &run->options));
    lp_json_set(&result, "rows", lp_json_count(run->data->values.rows));
    lp_json_set(&result, "classes", classes);
    lp_json_set(&result, "representatives", lp_rows_json(run->fit->answers, 0));
    lp_json_set(&result, "sources", sources);
    lp_json_set(&result, "propagated_accuracy", accuracy_json(run->trained));
    lp_json_set(&result, "pool_accuracy", accuracy_json(run->pool.accuracy.tally));
    lp_json_set(&result, "test_accuracy", accuracy_json(run->test.accuracy.tally));
    const lp_accuracy *judged = lp_run_accuracy(run);
    lp_json_set(&result, "balanced_accuracy", lp_json_number(judged ? judged->balanced : NAN));
    lp_json_set(&result, "macro_f1", lp_json_number(judged ? judged->macro_f1 : NAN));
    lp_json_set(&result, "majority_share", lp_json_number(judged ? judged->majority_share : NAN));
    lp_json_set(&result, "estimated_accuracy", lp_json_number(run->fit->estimated_accuracy));
    lp_json_set(&result, "audit", lp_audit_json(&run->fit->audit));
    return result;
}
