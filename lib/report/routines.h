#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"
#include "lib/survey/routines.h"

/* Sets a site's "routines" and "samples". */
void tc_report_add_routines(json_t *object, const TcResult *result, TcSiteSamples *samples,
                            const TcSite *site);
