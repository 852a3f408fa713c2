/* Which statements the checked run reached. */
#pragma once

#include "lib/depend/evidence.h"
#include "lib/depend/uses.h"

typedef struct TcCoverage TcCoverage;

/* Of what ran inside a site. Both must outlive it. */
TcCoverage *tc_coverage_new(const TcCheckedSite *site, TcAnalysis *analysis);
void tc_coverage_free(TcCoverage *coverage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCoverage, tc_coverage_free)

/* Whether the statement that holds it ran, and the calls that lead there. */
gboolean tc_coverage_has(const TcCoverage *coverage, TcTerm term);

/* Whether any code on those lines did. */
gboolean tc_coverage_has_lines(const TcCoverage *coverage, TcExtent extent);

/* The source of a compiled function, or NULL. */
const TcRoutine *tc_routine_of(TcAnalysis *analysis, const TcFunction *function);

/* A TcTargetFinder, whose data is a TcCoverage. */
GPtrArray *tc_coverage_targets(const TcNode *call, gpointer data);

/* Whether it ran at any time after the first site began. */
gboolean tc_coverage_has_anywhere(const TcCoverage *coverage, const TcNode *node);

/* Whether as many instances of the site's template ran as its file has. */
gboolean tc_coverage_has_all_instances(const TcCoverage *coverage, const TcRoutine *routine);
