/* The functions and loops at the addresses that were sampled, as stored with a result. What it does
 * not hold yet, it looks up in the build that ran. */
#pragma once

#include "lib/survey/samples.h"
#include "lib/trace/symbolizer.h"

typedef struct TcCodeIndex TcCodeIndex;

/* `search` must outlive it. */
TcCodeIndex *tc_code_index_new(const TcSearch *search);
void tc_code_index_free(TcCodeIndex *index);

/* Parsing takes the processor from a program that is being timed. While it is deferred, loops are
 * known from the machine code alone. Ending that forgets them, so no samples may be left; an index
 * that loads them looks them up again if it can. */
void tc_code_index_defer_sources(TcCodeIndex *index, gboolean defers);

gboolean tc_code_index_load(TcCodeIndex *index, const char *result, GError **error);

/* Writes nothing if nothing was learnt since it last did. */
gboolean tc_code_index_save(TcCodeIndex *index, const char *result, GError **error);

/* Adds the stacks of a trace to `samples`, and learns the addresses that it did not know. The index
 * must outlive the samples. */
void tc_code_index_resolve(TcCodeIndex *index, const TcTraceImage *image, TcSamples *samples);

/* The source of one of its modules, with the flags of the build that is there now; NULL if there is
 * none. Owned by `index`. */
TcProgram *tc_code_index_program(TcCodeIndex *index, const TcCodeModule *module);
