/* Gives a class to each variable of a construct, or else to its parts or its container. */
#pragma once

#include "lib/depend/context.h"

/* Gives each subject that matters a verdict, which joins the site's. */
void tc_classify(TcSiteContext *context);
