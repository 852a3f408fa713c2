/* Source text as editors save it. Private to lib/source. */
#pragma once

#include <glib.h>

/* A copy with no byte-order mark or DOS end-of-file mark, in which every line ends in \n. */
GString *tc_text_normalize(const char *text, gsize length);
