/* Options by name. A table of settings describes the fields of one struct; parsing, range checks
 * and help text all read it. */
#pragma once

#include "base/choices.h"
#include "base/memory.h"

typedef enum lp_setting_type {
    LP_SETTING_FLAG,   /* bool */
    LP_SETTING_TEXT,   /* const char *, one of `choices` if there are any */
    LP_SETTING_COUNT,  /* size_t, from `low` to `high` */
    LP_SETTING_NUMBER, /* double, from `low` to `high` */
    LP_SETTING_SHAPE   /* lp_shape, written HxW or HxWxC */
} lp_setting_type;

/* A table ends with a setting that has no name. */
typedef struct lp_setting {
    const char *name;
    const char *value; /* What help calls the value. */
    const char *help;
    lp_setting_type type;
    size_t offset;
    double low, high;
    const lp_choices *choices;
} lp_setting;

/* A setting's type and offset, for a row of such a table. */
#define LP_FIELD(type, target, field) LP_SETTING_##type, offsetof(target, field)

/* NULL if the table has none of this name, in which `_` may stand for `-`. */
const lp_setting *lp_setting_find(const lp_setting *table, const char *name);
/* The field's value as lp_setting_parse takes it. */
lp_status lp_setting_text(lp_context *ctx, lp_arena *arena, const lp_setting *setting,
                          const void *target, const char **text);
/* Sets the field of `target`. Text is pointed at, not copied; a flag ignores it. */
lp_status lp_setting_parse(lp_context *ctx, const lp_setting *setting, const char *text,
                           void *target);
/* Points each field that is one of some choices at that choice's own name, which lasts. */
lp_status lp_settings_keep(lp_context *ctx, const lp_setting *settings, void *target);
/* Checks that every field of `target` that the table describes has a value it allows. */
lp_status lp_settings_check(lp_context *ctx, const lp_setting *settings, const void *target);
