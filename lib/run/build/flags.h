/* Which of the user's flags each kind of variant drops, and which it adds. */
#pragma once

#include "lib/run/build/build.h"
#include "lib/run/build/options.h"
#include "lib/run/build/step.h"

gboolean tc_flag_is_dropped(TcVariantKind kind, const TcOption *option);

/* For one word that the linker itself gets. */
gboolean tc_linker_flag_is_dropped(TcVariantKind kind, const char *word);

/* These go after the user's. */
void tc_flags_add_for_compile(GPtrArray *words, const TcVariant *variant, const TcStep *step);
void tc_flags_add_for_link(GPtrArray *words, const TcVariant *variant, const TcStep *step);

/* Whether the check drops a flag that the source's intrinsics may need. */
gboolean tc_flags_lose_extensions(const TcStep *step);

/* Whether the user's own object is all that a survey needs. */
gboolean tc_flags_suit_survey(const TcStep *step);
