/* The functions and loops at the addresses that were sampled, as stored with a result. What it does
 * not hold yet, it looks up in the build that ran. */
#pragma once

#include "lib/result/examiner.h"

typedef struct {
    char *path, *build_id;
    gboolean examined, has_symbols, has_debug_info;
    guint debug_fault; /* a TcDebugFault */
} TcCodeModule;

/* A function or a loop. Equal ones are the same pointer. */
typedef struct {
    const TcCodeModule *module;
    guint number; /* from 0, in one code book */
    gboolean is_loop, inlined;
    char *function, *file; /* either may be NULL */
    guint line;
    guint64 low, high;
    /* For a loop with a file: see TcLoopAdvice. `changes` has a line for each. */
    char *site_begin, *task, *site_end, *changes;
    guint begin_before, task_after, end_after;
} TcCode;

typedef struct {
    GPtrArray *chain; /* the TcCode around an address, outermost first; never empty */
    char *file;
    guint line;
} TcCodeAt;

typedef struct TcCodebook TcCodebook;

/* `search` must outlive it. */
TcCodebook *tc_codebook_new(const TcSearch *search);
void tc_codebook_free(TcCodebook *book);

gboolean tc_codebook_load(TcCodebook *book, const char *result, GError **error);

/* Writes nothing if nothing was learnt since it last did. */
gboolean tc_codebook_save(TcCodebook *book, const char *result, GError **error);

/* `module` may be NULL. The book owns what this returns. */
const TcCodeAt *tc_codebook_at(TcCodebook *book, const TcTraceModule *module, guint64 address);

/* Part of the system, so that the user neither built it nor can annotate it. */
gboolean tc_code_module_is_system(const TcCodeModule *module);

/* A function's name, or for want of one its module and addresses. The caller frees it. */
char *tc_code_function_label(const TcCode *code);
