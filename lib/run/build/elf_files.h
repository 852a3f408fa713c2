/* What the graph needs to know of binaries that are on disk. */
#pragma once

#include <glib.h>

gboolean tc_file_is_elf(const char *path);

/* In hexadecimal, or NULL. It outlasts stripping and a change of the run path. */
char *tc_file_build_id(const char *path);

/* The sources that an ELF file's symbols name; of an archive, also the names of its members. */
GPtrArray *tc_file_source_names(const char *path);

/* Writes the member with that digest below `folder`, and returns its path; NULL if there is none.
 */
char *tc_file_extract_member(const char *archive, const char *digest, const char *folder);
