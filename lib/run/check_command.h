/* How the Valgrind tool is started. */
#pragma once

#include <glib.h>

#define TC_CHECK_TOOL_FILE "threadcast-amd64-linux"

typedef struct {
    const char *launcher, *tool; /* paths */
    gboolean samples_instances;
    const char *compile_flags; /* may be NULL */
} TcChecking;

/* The command that runs `arguments` under the tool, and has it log into `result`. The caller owns
 * it, and the environment, which replaces the one given. */
GStrv tc_check_command(const TcChecking *checking, const char *result, char **arguments);
GStrv tc_check_environment(const TcChecking *checking, GStrv environment);
