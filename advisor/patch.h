#pragma once

#include "lib/report/report.h"

/* The plan for the dependence check at `path`, and the project's others of the same source. */
TcReport *tc_plan_answer(const char *path, GError **error);

/* `path` is NULL or "-" for standard output. */
gboolean tc_patch_write(const GString *patch, const char *path, GError **error);
void tc_patch_say_how_to_apply(const char *directory, const char *path);
void tc_patch_say_how_to_build(const char *directory, const char *path, const char *flags);
