#pragma once

#include <glib.h>

/* Our command line, from the command's name on, for one written for Intel Advisor. Our own options
 * may stand in it too. Prints a note for each that it passes over. The caller frees it. */
GStrv tc_translate(char **arguments, GError **error);
