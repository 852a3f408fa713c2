/* All the source of a program. Fortran is parsed at once, and each C or C++ file on first use. */
#pragma once

#include "lib/source/compilation.h"

typedef struct TcProgram TcProgram;

/* Says which file of the program defines a linker symbol, or gives NULL. */
typedef const char *TcDefinitionFinder(const char *symbol, gpointer data);

/* It takes `compilations`, an array that owns its TcCompilation. `find` may be NULL. */
TcProgram *tc_program_new(GPtrArray *compilations, TcDefinitionFinder *find, gpointer data);
void tc_program_free(TcProgram *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcProgram, tc_program_free)

/* The program owns all that these return. */

TcSourceTexts *tc_program_texts(TcProgram *program);

/* NULL if no compilation is of that file. One that cannot be parsed at all has a fatal error. */
const TcUnit *tc_program_unit(TcProgram *program, const char *path);

/* The units that have been parsed so far. The array only grows. */
const GPtrArray *tc_program_units(TcProgram *program);

/* Parses every file that has `word` in it, or in a header of the user's that it includes. */
void tc_program_parse_mentioning(TcProgram *program, const char *word);

/* NULL if it has no source. */
const TcRoutine *tc_program_routine(TcProgram *program, const char *key);

/* What a TC_CALL or a TC_CLOSURE names, or NULL. */
const TcRoutine *tc_program_callee(TcProgram *program, const TcNode *call);
