/* The texts of a page's figures. A text beside each number would make the page a third larger, so
 * each kind of figure has one scale, in which the page looks its numbers up. */
#pragma once

#include "lib/report/document.h"

/* By kind: "texts" and, rising, the least number of `document` that reads as each, in "from". The
 * caller owns it. */
json_t *tc_html_figures(const json_t *document);
