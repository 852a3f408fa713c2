/* The end of a survey's text: the loops to annotate, and how. */
#pragma once

#include "lib/report/text.h"

void tc_text_offers(TcPage *page, const json_t *report, gboolean brief);
