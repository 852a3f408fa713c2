/* Reads a verdict that was stored in format 1. */
#pragma once

#include "lib/depend/verdict.h"

/* NULL if it is not one. The caller owns it. */
TcVerdict *tc_format_1_verdict(const char *json);
