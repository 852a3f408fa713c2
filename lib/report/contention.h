/* What a site's threads fight over, and the doubt about its time, as parts of its report. */
#pragma once

#include "lib/model/forecast.h"
#include "lib/report/page.h"

#include <jansson.h>

/* Adds `contention` and `unannotated`. */
void tc_report_add_contention(json_t *site, const TcSiteForecast *forecast,
                              const TcQuestion *question);

void tc_text_contention(TcPage *page, const json_t *site);

/* Whether it is the `kind` of one. */
gboolean tc_report_is_cause(const char *text);
