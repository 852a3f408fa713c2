/* Puts in a verdict the places of all that a patch will write for a construct. */
#pragma once

#include "lib/depend/context.h"

/* Call it after tc_classify. */
void tc_find_places(const TcSiteContext *context);
