#pragma once

#include <glib.h>

/* Whether other programs are using any of the allowed cores. It takes about a tenth of a second. */
gboolean tc_machine_is_busy(void);
