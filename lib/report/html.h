/* The report as one page that needs no other file. lib/report/html/ holds its sources. */
#pragma once

#include "lib/report/document.h"

/* `report` is a project's, or any single one. */
void tc_html_write(GString *page, const json_t *report);
