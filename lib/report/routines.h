#pragma once

#include "lib/report/document.h"
#include "lib/result/result.h"

/* Sets a site's "routines" and "samples". */
void tc_report_add_routines(json_t *object, const TcResult *result, const TcSite *site);
