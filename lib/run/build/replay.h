/* Runs the steps whose commands or inputs have changed, several at once. */
#pragma once

#include "lib/run/build/command.h"

/* On TC_BUILD_FAILED, `failed` is the step and `log` gets its output. */
gboolean tc_replay(const TcGraph *graph, const TcReplaySetting *setting, const TcStep **failed,
                   char **log, GError **error);
