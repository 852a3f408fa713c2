/* `threadcast patch --annotations`. */
#pragma once

#include "advisor/command.h"

/* `sites` and `output` are those options, or NULL. */
TcExit tc_write_annotations(const char *sites, const char *output, GError **error);
