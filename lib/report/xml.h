#pragma once

#include "lib/report/document.h"

/* Appends the whole document: objects and arrays as elements, and other members as attributes. */
void tc_xml_write(GString *text, const json_t *report);
