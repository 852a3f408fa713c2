/* The functions and loops that samples fall in. */
#pragma once

#include "lib/source/loop_nature.h"
#include "lib/trace/catalog.h"

typedef struct {
    char *path, *build_id;
    gboolean examined, has_symbols, has_debug_info;
    gboolean is_unannotated, is_compiled_out; /* known only in a survey */
    guint debug_fault;                        /* a TcDebugFault */
    gboolean awaits_sources;                  /* its loops were placed by the machine code alone */
} TcCodeModule;

/* A function or a loop. Equal ones are the same pointer. */
typedef struct TcSampledCode TcSampledCode;
struct TcSampledCode {
    const TcCodeModule *module;
    guint number; /* from 0, in one code index */
    gboolean is_loop, inlined;
    gboolean polls_mpi;    /* of a loop; known only if it was seen asleep or in MPI */
    char *function, *file; /* either may be NULL */
    guint line;
    guint64 low, high;
    TcLoopId id; /* of a loop that was found in its source; otherwise cleared */
    /* For a loop with a file: see TcLoopAdvice. `changes` has a line for each. */
    char *site_begin, *task, *site_end, *changes;
    guint begin_before, task_after, end_after;
    TcLoopTraits traits;
    char *site;                  /* as from tc_loop_site */
    char *digest;                /* of the file that has `id` */
    const TcSampledCode *around; /* the next loop around it in its routine's source, or NULL */
    guint around_number;         /* as that is stored, from 1 */
};

typedef struct {
    GPtrArray *chain; /* the TcSampledCode around an address, outermost first; never empty */
    char *file;
    guint line;
} TcCodeAt;

/* Gives the code at an address, which must outlive the samples. `module` may be NULL. */
typedef const TcCodeAt *(*TcCodeLookup)(gpointer data, const TcTraceModule *module,
                                        guint64 address);

/* Part of the system, so that the user neither built it nor can annotate it. */
gboolean tc_code_module_is_system(const TcCodeModule *module);

gboolean tc_code_is_recorder(const TcSampledCode *code);
