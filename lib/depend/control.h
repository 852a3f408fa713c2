/* Dependences that are in no variable: ways out of a construct, and the state of a thread. */
#pragma once

#include "lib/depend/context.h"

/* Adds each to the site's verdict, as something carried. Call it after tc_classify. */
void tc_review_control(const TcSiteContext *context);
