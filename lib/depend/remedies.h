/* What people do about a real dependence. */
#pragma once

#include "lib/depend/context.h"

/* Gives each variable that the construct carries the remedy that fits, if one does. */
void tc_suggest_remedies(const TcSiteContext *context);
