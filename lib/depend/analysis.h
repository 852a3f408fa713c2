/* What is worked out once for each routine of a program, and serves all its sites. */
#pragma once

#include "lib/source/flow.h"
#include "lib/source/program.h"

typedef struct TcAnalysis TcAnalysis;

/* A node, with the routine that it is in. */
typedef struct {
    const TcRoutine *routine;
    const TcNode *node;
} TcOccurrence;

/* `program` must outlive it. It owns all that the functions below return. */
TcAnalysis *tc_analysis_new(TcProgram *program);
void tc_analysis_free(TcAnalysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcAnalysis, tc_analysis_free)

TcProgram *tc_analysis_program(const TcAnalysis *analysis);
const TcFlow *tc_analysis_flow(TcAnalysis *analysis, const TcRoutine *routine);

/* As tc_flow_dead_ends, for all of the routine. */
const guint8 *tc_analysis_dead_ends(TcAnalysis *analysis, const TcRoutine *routine);

/* The TC_NAME and TC_DECLARE nodes of a symbol in one routine, in order. */
const GPtrArray *tc_analysis_mentions(TcAnalysis *analysis, const TcRoutine *routine,
                                      const TcSymbol *symbol);

/* As tc_place_may_change, but a callee whose source never sets its parameter does not. */
gboolean tc_analysis_may_change(TcAnalysis *analysis, const TcNode *place);

/* The rest speak of the units that have been parsed. */

/* A TcOccurrence for each TC_NAME of the variable, or of any member of its COMMON block. */
const GArray *tc_analysis_all_mentions(TcAnalysis *analysis, const TcSymbol *symbol);

/* Every TcSymbol that has this key. */
const GPtrArray *tc_analysis_declarations(TcAnalysis *analysis, const char *key);

gboolean tc_analysis_has_routine(TcAnalysis *analysis, const char *key);

/* Every TC_CLOSURE, and the virtual TcRoutine of one name. */
const GPtrArray *tc_analysis_closures(TcAnalysis *analysis);
const GPtrArray *tc_analysis_virtual_methods(TcAnalysis *analysis, const char *name);

/* A TcOccurrence for each call of the routine with this key. */
const GArray *tc_analysis_calls(TcAnalysis *analysis, const char *key);

/* A TcOccurrence for each annotation that has that line of that file. */
const GArray *tc_analysis_annotations(TcAnalysis *analysis, const TcSourceText *text, guint line);

/* For what other files of the analysis keep by routine and variable. NULL if there is none. */
gpointer tc_analysis_recall(TcAnalysis *analysis, gconstpointer first, gconstpointer second);
void tc_analysis_remember(TcAnalysis *analysis, gconstpointer first, gconstpointer second,
                          gpointer value, GDestroyNotify free_value);

/* The same for every declaration of one variable or COMMON block; NULL for NULL. */
gconstpointer tc_symbol_identity(const TcSymbol *symbol);
