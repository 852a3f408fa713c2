/* How one source file was compiled, as far as parsing it needs to know. */
#pragma once

#include "lib/source/routine.h"

typedef struct {
    char *path, *directory; /* canonical; the second is where the compiler ran */
    GStrv flags;            /* without the compiler, the source and the output */
    TcDialect dialect;
    char *producer; /* as in DWARF; may be NULL */
} TcCompilation;

/* A program's files, each read once. */
typedef struct TcSourceTexts TcSourceTexts;

TcSourceTexts *tc_source_texts_new(void);
void tc_source_texts_free(TcSourceTexts *texts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcSourceTexts, tc_source_texts_free)

/* Any spelling of a path gives the same text, which `texts` owns. NULL if it cannot be read. */
const TcSourceText *tc_source_texts_get(TcSourceTexts *texts, const char *path);

/* Copies the strings. */
TcCompilation *tc_compilation_new(const char *path, const char *directory, const char *const *flags,
                                  TcDialect dialect, const char *producer);
void tc_compilation_free(TcCompilation *compilation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcCompilation, tc_compilation_free)
