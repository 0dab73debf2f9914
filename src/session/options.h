/* The options of the main job by name, and the recipes. */
#pragma once

#include "base/settings.h"

enum { LP_MOST_QUESTIONS = 1000000 };

extern const lp_setting lp_option_settings[]; /* Describes lp_options. */
extern const lp_choices lp_recipes;
