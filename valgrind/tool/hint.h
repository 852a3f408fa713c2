/* What the program's _USES annotations have said about its variables. */
#pragma once

#include "valgrind/tool/instance.h"

void hint_take(const Event *event);

/* Logs those in force, for an instance that begins. */
void hint_log_all(const Instance *instance);
