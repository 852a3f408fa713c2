/* The command that replays a step in a variant's folder. */
#pragma once

#include "lib/run/build/mirror.h"

typedef struct {
    const TcVariant *variant;
    const TcMirror *mirror;
    gboolean emits_inline; /* C's inline functions get bodies that the linker can use */
} TcReplaySetting;

/* The program and its arguments, to run in the counterpart of the step's directory. */
GPtrArray *tc_command_words(const TcReplaySetting *setting, const TcStep *step);

/* What the command calls the source. */
char *tc_command_source(const TcMirror *mirror, const TcStep *step);

GStrv tc_command_environment(const TcMirror *mirror, const TcStep *step);
