/* What lib/source and lib/binary both need to know about files. Private to them. */
#pragma once

#include <glib.h>

/* A descriptor for reading, or -1. It refuses a FIFO or a device without opening it. */
int tc_path_open_regular(const char *path, GError **error);

/* Sets `error` from errno. */
void tc_path_set_read_error(const char *path, GError **error);

/* Whether it names threadcast's header or Fortran module, of which projects keep copies. */
gboolean tc_path_is_annotation_interface(const char *path);

/* Whether it is the full path of a regular file. */
gboolean tc_path_is_in_place(const char *path);

/* What is left of a path without its first part, from the slash on; NULL after the last part. */
const char *tc_path_shorter_tail(const char *path);

/* Sorts an array of paths. */
void tc_paths_sort(GPtrArray *paths);
