/* The file of Intel Advisor's --option-file. */
#pragma once

#include <glib.h>

/* The words that it stands for. A line holds one option, with or without its value, or the value of
 * the option before it. Fails with a usage error. */
GStrv tc_option_file_words(const char *path, GError **error);
