/* What the commands that run a program share. */
#pragma once

#include "advisor/command.h"
#include "lib/result/result.h"
#include "lib/run/collector.h"

extern const GOptionEntry tc_collecting_options[];

/* Fills in `collection` from those options. */
gboolean tc_collecting_prepare(TcCollection *collection, const char *kind, char **arguments,
                               GError **error);

/* This machine's profile, calibrating it if need be. The caller owns it. */
TcMachine *tc_collecting_machine(void);

/* Shows calibration's progress on stderr. */
void tc_collecting_progress(const char *step);

/* Says why no result could be made, and returns the command's status. */
TcExit tc_collecting_refuse(const GError *cause);

/* Runs the program, and opens its result for the caller to own. NULL, with the command's `status`,
 * if there is none or if another rank is to sum it up. */
TcResult *tc_collecting_run(const TcCollection *collection, TcExit *status, GError **error);

/* Says how to see the full report, and returns the command's status. */
TcExit tc_collecting_conclude(const TcResult *result, gboolean has_data);
