#include "base/settings.h"

#include "base/number.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool allows(const lp_setting *setting, double value) {
    return value >= setting->low && value <= setting->high &&
           (setting->type != LP_SETTING_COUNT || value == floor(value));
}

typedef struct field_name {
    char text[32];
} field_name;

/* A setting as messages name it: as C and Python do. */
static field_name name_field(const lp_setting *setting) {
    field_name name = {""};
    for (size_t i = 0; setting->name[i] && i + 1 < sizeof name.text; i++)
        name.text[i] = (char)(setting->name[i] == '-' ? '_' : setting->name[i]);
    return name;
}

const lp_setting *lp_setting_find(const lp_setting *table, const char *name) {
    for (; table->name; table++)
        if (strcmp(table->name, name) == 0 || strcmp(name_field(table).text, name) == 0)
            return table;
    return NULL;
}

static lp_status refuse(lp_context *ctx, const lp_setting *setting) {
    return LP_FAIL(ctx, LP_BAD_OPTION, "`%s` takes a %snumber from %.10g to %.10g",
                   name_field(setting).text, setting->type == LP_SETTING_COUNT ? "whole " : "",
                   setting->low, setting->high);
}

static bool parse_shape(const char *text, lp_shape *shape) {
    if (strcmp(text, "none") == 0) {
        *shape = (lp_shape){.channels = 1};
        return true;
    }
    size_t sides[3] = {0, 0, 1};
    for (size_t i = 0; i < LP_COUNT(sides); i++) {
        char *end;
        sides[i] = strtoul(text, &end, 10);
        if (sides[i] == 0 || sides[i] > UINT16_MAX)
            return false;
        if (*end != 'x') {
            *shape = (lp_shape){sides[0], sides[1], sides[2]};
            return i > 0 && !*end;
        }
        text = end + 1;
    }
    return false;
}

lp_status lp_setting_parse(lp_context *ctx, const lp_setting *setting, const char *text,
                           void *target) {
    void *field = (char *)target + setting->offset;
    double number;
    switch (setting->type) {
    case LP_SETTING_FLAG:
        *(bool *)field = true;
        break;
    case LP_SETTING_TEXT:
        if (setting->choices && !lp_choose(ctx, setting->choices, text))
            return LP_BAD_OPTION;
        *(const char **)field = text;
        break;
    case LP_SETTING_SHAPE:
        if (!parse_shape(text, field))
            return LP_FAIL(ctx, LP_BAD_OPTION, "`%s` takes a size such as 28x28, not '%s'",
                           name_field(setting).text, text);
        break;
    case LP_SETTING_COUNT:
    case LP_SETTING_NUMBER:
        if (!lp_parse_number(text, &number) || !allows(setting, number)) {
            const lp_status refusal = refuse(ctx, setting);
            return LP_FAIL(ctx, refusal, "%s, not '%s'", ctx->message, text);
        }
        if (setting->type == LP_SETTING_COUNT)
            *(size_t *)field = (size_t)number;
        else
            *(double *)field = number;
        break;
    }
    return LP_OK;
}

lp_status lp_setting_text(lp_context *ctx, lp_arena *arena, const lp_setting *setting,
                          const void *target, const char **text) {
    const void *field = (const char *)target + setting->offset;
    const lp_shape *shape = field;
    switch (setting->type) {
    case LP_SETTING_FLAG:
        return lp_format(ctx, arena, text, "%d", *(const bool *)field);
    case LP_SETTING_COUNT:
        return lp_format(ctx, arena, text, "%zu", *(const size_t *)field);
    case LP_SETTING_NUMBER:
        return lp_copy_text(ctx, arena, lp_write_number(*(const double *)field, DBL_DIG).text,
                            text);
    case LP_SETTING_SHAPE:
        return lp_format(ctx, arena, text, "%zux%zux%zu", shape->height, shape->width,
                         shape->channels);
    case LP_SETTING_TEXT:
        break;
    }
    *text = *(const char *const *)field;
    return LP_OK;
}

lp_status lp_settings_keep(lp_context *ctx, const lp_setting *settings, void *target) {
    for (const lp_setting *setting = settings; setting->name; setting++) {
        if (!setting->choices)
            continue;
        const char **field = (const char **)((char *)target + setting->offset);
        const lp_choice *choice;
        LP_CHOOSE(ctx, setting->choices, *field, choice);
        *field = choice->name;
    }
    return LP_OK;
}

lp_status lp_settings_check(lp_context *ctx, const lp_setting *settings, const void *target) {
    for (const lp_setting *setting = settings; setting->name; setting++) {
        const void *field = (const char *)target + setting->offset;
        if (setting->choices && !lp_choose(ctx, setting->choices, *(const char *const *)field))
            return LP_BAD_OPTION;
        if (setting->type == LP_SETTING_COUNT && !allows(setting, (double)*(const size_t *)field))
            return refuse(ctx, setting);
        if (setting->type == LP_SETTING_NUMBER && !allows(setting, *(const double *)field))
            return refuse(ctx, setting);
    }
    return LP_OK;
}
