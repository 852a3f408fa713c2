/* Finds a site in the parsed source, and makes sure that this is the source that was compiled. */
#pragma once

#include "lib/depend/context.h"

/* The annotation that begins it; its node is NULL if there is none, and the verdict then has a
 * doubt. */
TcOccurrence tc_find_site(TcAnalysis *analysis, const TcHome *home, TcVerdict *verdict);

/* Gives the verdict a doubt if the parse may have missed something of the construct or its callees.
 */
void tc_check_parse(const TcSiteContext *context);
