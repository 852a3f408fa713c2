/* What only the page shows of a site: its source, its task times and its threads' timelines. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/report/document.h"

/* `site` is one of a suitability report's sites. docs/html.md lists the members that it gains. */
void tc_report_add_pictures(json_t *site, const TcSiteForecast *forecast);
