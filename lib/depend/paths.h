/* Follows a place back through arguments, references and pointers, to the variable that it is in.
 */
#pragma once

#include "lib/depend/uses.h"

TcPath tc_path_of(TcUses *uses, TcTerm place);

/* That of what a pointer points to. */
TcPath tc_path_behind(TcUses *uses, TcTerm pointer);

/* For two from one variable: FALSE if they lead to different members. */
gboolean tc_paths_may_meet(const TcPath *first, const TcPath *second);

/* Whether the first text of a path is the second, or goes on from it. */
gboolean tc_path_is_within(const char *inner, const char *outer);

/* The frame in which an automatic variable lives, from one that names it; or NULL. */
const TcFrame *tc_frame_of(const TcSymbol *symbol, const TcFrame *frame);

/* What the caller gave for a parameter; its node is NULL if that is not known. */
TcTerm tc_argument_for(const TcSymbol *symbol, const TcFrame *frame);

/* The one value that a variable is given, as an argument or by one assignment among the statements
 * at hand; its node is NULL if there is no such thing. */
TcTerm tc_sole_value(TcUses *uses, TcTerm name);

/* The expression of a callee that does nothing but return it; its node is NULL for any other. */
TcTerm tc_returned_value(TcUses *uses, TcTerm call);

/* Whether each iteration or task has a variable of its own by that name. */
gboolean tc_is_local(const TcUses *uses, const TcSymbol *symbol, const TcFrame *frame);

/* `uses` owns it. */
TcFrame *tc_frame_new(TcUses *uses, const TcRoutine *routine, TcTerm call);
