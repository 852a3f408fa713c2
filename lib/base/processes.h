/* What /proc says of other processes. */
#pragma once

#include <glib.h>

/* When it started, in clock ticks since boot; 0 if it is gone or has exited. */
guint64 tc_process_birth(GPid process);

/* 0 if it is gone. */
GPid tc_process_parent(GPid process);

/* A controlling one, whatever its descriptors are redirected to. */
gboolean tc_process_has_terminal(GPid process);

gboolean tc_thread_is_alive(GPid thread);

/* The living descendants of `root`, as GPid. The caller owns the array. */
GArray *tc_process_descendants(GPid root);

/* The memory that it has touched, less what is surely code; 0 if it is gone. */
guint64 tc_process_data_bytes(GPid process);

/* The one on which it last ran. */
guint tc_process_processor(GPid process);

gboolean tc_process_maps_file(GPid process, const char *path);

/* Whether any process maps a file in `directory`, or was started with its path in the environment.
 */
gboolean tc_processes_use(const char *directory);
