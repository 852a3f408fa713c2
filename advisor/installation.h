#pragma once

#include <glib.h>

/* The path of one of threadcast's own helper files: beside the program in a build tree, or under
 * its prefix, even one that was moved. The caller frees it. */
char *tc_installed_file(const char *name, GError **error);

#define TC_RECORDER_FILE "threadcast-recorder.so"
