/* The sites that a project has shown to be no good, so that a survey should look inside them. */
#pragma once

#include "lib/result/result.h"

/* From each one's name to a TcLoopNature, by the project's newest prediction and check. They are
 * read only if `survey` has an annotated loop. The caller owns the table. */
GHashTable *tc_poor_sites(const char *project, const TcResult *survey);
