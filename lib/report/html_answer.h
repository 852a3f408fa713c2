/* What the page opens with: what threading gains, and what stands in the way. */
#pragma once

#include "lib/report/document.h"

/* Adds "answer" to each of the program's predictions, or with none "summary" to `project`. Call it
 * after redaction: its sentences then hold only names that may be shown. */
void tc_html_add_answers(json_t *project);
