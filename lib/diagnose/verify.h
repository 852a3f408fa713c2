/* Why the times of a `verify` may say nothing of a prediction. */
#pragma once

#include "lib/diagnose/diagnosis.h"
#include "lib/result/threading.h"

void tc_check_threading(GPtrArray *diagnoses, const TcResult *run, const TcThreading *threading);
