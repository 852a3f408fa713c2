/* Decides what one subject needs. */
#pragma once

#include "lib/depend/context.h"

/* Also fills in the subject's verdict, and adds any gaps that the class rests on. */
TcClass tc_class_of(const TcSiteContext *context, TcSubject *subject);

/* For what the run saw conflict, and the source does not explain. */
TcCarry tc_carry_seen(const TcObserved *observed);
