/* Plumbing for the paths and folders of trial runs. The caller frees what is returned. */
#pragma once

#include <glib.h>

/* Whether it is `folder` or lies below that. Both are canonical. */
gboolean tc_file_is_within(const char *path, const char *folder);

/* As realpath, but the last name need not exist, even behind a link. NULL if its folder is missing.
 */
char *tc_path_resolve(const char *path);

/* The same, but a link that is the last name is not followed. */
char *tc_path_resolve_folder(const char *path);

/* Sorted; empty if the folder cannot be read. */
GPtrArray *tc_folder_names(const char *folder);

/* Whatever is there, if anything. Links are not followed. */
gboolean tc_tree_remove(const char *path, GError **error);

gboolean tc_folder_make(const char *folder, GError **error);
gboolean tc_folder_make_empty(const char *folder, GError **error);

/* A regular file, with its mode and times. `to` must not exist. */
gboolean tc_file_copy(const char *from, const char *to, GError **error);

/* Whether a copy would share the original's blocks. */
gboolean tc_file_can_clone(const char *from, const char *folder);
