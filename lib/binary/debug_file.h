/* Finds a binary's separate debug file on this machine. Private to lib/binary. */
#pragma once

#include "lib/binary/elf_file.h"

/* The one made from the same build as `binary`, which lies at `path`; or NULL. */
TcElfFile *tc_debug_file_find(const TcElfFile *binary, const char *path,
                              const char *const *search_dirs);
