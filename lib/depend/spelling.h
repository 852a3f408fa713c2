/* Writes an expression of a construct as the code just before the construct can. The caller frees
 * each result, which is NULL if that cannot be done. */
#pragma once

#include "lib/depend/context.h"

/* Only what is safe to evaluate on any input, where a pointer may be null. */
char *tc_spell_safely(const TcSiteContext *context, TcTerm term);

/* Also what follows pointers, if the construct does that whenever it runs. */
char *tc_spell_value(const TcSiteContext *context, TcTerm term);

/* For a place in the construct's own code, whose contents may change but not its address. */
char *tc_spell_place(const TcSiteContext *context, const TcNode *place);

/* A name of ours that starts with the last word of `name`, and that nothing else has. */
char *tc_fresh_name(const TcSiteContext *context, const char *name);
