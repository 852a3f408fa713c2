/* Format 1 kept each verdict as JSON. */
#pragma once

#include <glib.h>

/* Objects become a{sv} and arrays av, with strings and 64-bit integers in them; all else is left
 * out. NULL unless it is an object. The caller owns it. */
GVariant *tc_format_1_parse(const char *json);
