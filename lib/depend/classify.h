/* Decides what each variable of a construct needs. */
#pragma once

#include "lib/depend/context.h"

/* Gives each subject that matters a verdict, which joins the site's. */
void tc_classify(TcSiteContext *context);

/* For what the run saw conflict, and the source does not explain. */
TcCarry tc_carry_seen(const TcObserved *observed);
