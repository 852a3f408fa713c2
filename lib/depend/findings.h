/* The conflicts on one thing, as pairs of lines with their stacks. */
#pragma once

#include "lib/depend/observed.h"
#include "lib/depend/verdict.h"
#include "lib/source/compilation.h"

/* Adds a TcFinding for each kind and pair of lines. `texts` is NULL if no source may be quoted. */
void tc_findings_add(GPtrArray *findings, const TcObserved *observed, TcSourceTexts *texts);

/* The frame of its stack that the user wrote; or NULL. */
const TcMention *tc_access_place(const TcAccess *access);
