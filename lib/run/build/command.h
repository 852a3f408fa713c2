/* The command that replays a step in a variant's folder. */
#pragma once

#include "lib/run/build/mirror.h"

typedef struct {
    const TcVariant *variant;
    const TcMirror *mirror;

} TcReplaySetting;

/* Some programs do not build with the check's flags. A concession mends that. It is a file in the
 * variant's folder, so that later replays need not find it out again. */
typedef enum {
    TC_CONCEDE_INLINE_BODIES, /* for all steps: C99's inline functions get bodies to link with */
    TC_CONCEDE_EXTENSIONS,    /* for one: the intrinsics that Valgrind can run */
} TcConcession;

char *tc_concession_path(const TcMirror *mirror, const TcStep *step, TcConcession concession);
gboolean tc_is_conceded(const TcMirror *mirror, const TcStep *step, TcConcession concession);

/* The program and its arguments, to run in the counterpart of the step's directory. */
GPtrArray *tc_command_words(const TcReplaySetting *setting, const TcStep *step);

/* What the command calls the source. */
char *tc_command_source(const TcMirror *mirror, const TcStep *step);

GStrv tc_command_environment(const TcMirror *mirror, const TcStep *step);
