/* One compilation's flags, and its statements with all that it includes. Private to the parser. */
#pragma once

#include "lib/source/compilation.h"
#include "lib/source/fortran/reader.h"

typedef struct {
    const TcCompilation *compilation;
    TcSourceTexts *texts;
    TcUnit *unit;

    TcFortranForm form;
    guint line_width, compiler_version;
    gboolean is_preprocessed, saves_locals, packs_common, packs_types;
    gboolean omits_underscore, doubles_underscore;
    guint8 integer_bytes, real_bytes, double_bytes;
    guint8 promoted_integer4, promoted_real4, promoted_real8; /* by -freal-4-real-8 and the like */
    GPtrArray *directories;                                   /* of -I */
    GPtrArray *definitions; /* of -D and -U, as "DNAME=1" and "UNAME" */

    GPtrArray *statements; /* TcFortranStatement */
    gsize included_bytes;
    gboolean lacks_file, includes_openmp;
} Input;

Input *tcf_input_read(const TcCompilation *compilation, TcSourceTexts *texts, TcUnit *unit);
void tcf_input_free(gpointer data);

void tcf_input_error(Input *input, TcExtent at, gboolean is_fatal, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* The file that the line `at` includes, `depth` files down. NULL, with an error, if there is none.
 */
const TcSourceText *tcf_input_include(Input *input, const char *name, TcExtent at, guint depth);

/* flags.c */
void tcf_read_flags(Input *input);

/* preprocessor.c: as tc_fortran_read. */
GPtrArray *tcf_preprocess(Input *input, const TcSourceText *text);
