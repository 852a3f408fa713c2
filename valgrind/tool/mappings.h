/* What tasks do to each other's memory by changing how it is mapped. */
#pragma once

#include "valgrind/tool/base.h"

/* A task is about to protect, discard or replace these pages. */
void mappings_change(Addr address, SizeT size);

/* Follows every mmap of a file. */
void mappings_add_file(Addr address, Bool is_shared);

/* For an address that a site may have used. Leaves a message if its bytes have a second one. */
void mappings_check_alias(Addr address);
