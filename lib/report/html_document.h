/* The page's scripts only draw. All that they show is worked out here. */
#pragma once

#include "lib/report/document.h"

/* A project's report with the members that html/report.d.ts has. It adds no name that `report`
 * lacks, so a redacted report stays so. The caller owns it. */
json_t *tc_html_document(const json_t *report);
