/* Output that must keep the order of the iterations. */
#pragma once

#include "lib/depend/context.h"

/* Puts a loop's output statements in one ordered block, where that can be done. Call it once the
 * subjects have their classes. */
void tc_order_output(const TcSiteContext *context);

/* Whether a call of input or output needs nothing more: it is ordered, its stream is the task's
 * own, or it is a message on standard error that never ran. */
gboolean tc_is_output_settled(const TcSiteContext *context, const TcCall *call);

/* Whether it is a call on a C++ stream that the task declares. */
gboolean tc_has_own_stream(const TcSiteContext *context, const TcCall *call);
