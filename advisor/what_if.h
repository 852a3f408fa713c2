/* The options that change a site before it is predicted. */
#pragma once

#include "lib/model/what_if.h"
#include "lib/trace/recording.h"

extern const GOptionEntry tc_what_if_options[];

/* Sets `*what_ifs` to one for each of the recording's sites, or to NULL if no such option was
 * given. The caller frees it. */
gboolean tc_what_if_read(const TcRecording *recording, TcWhatIf **what_ifs, GError **error);
