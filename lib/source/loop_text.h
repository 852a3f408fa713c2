/* Whether a loop is written in the form that an OpenMP directive needs. */
#pragma once

#include <glib.h>

typedef enum {
    TC_LOOP_FITS,
    TC_LOOP_IS_IRREGULAR,
    TC_LOOP_IS_CROWDED, /* it fits, but other code or a label comes before it on its line */
} TcLoopText;

/* Of the loop that starts on `line`, after `skipped` others that do. */
TcLoopText tc_source_loop_form(const char *path, guint line, guint skipped);
