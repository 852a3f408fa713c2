/* One piece of a recorded build: a source compiled, or a program linked. */
#pragma once

#include "spy/build_log.h"

#include <glib.h>

typedef struct TcStep TcStep;

/* A file as it was when a step read or wrote it. */
typedef struct TcStepFile {
    char *spelling, *path; /* both absolute, and the second canonical */
    char *digest;
    TcSpyContent content;
    GPtrArray *members; /* the digests of an archive's */

    /* These are not recorded. */
    TcStep *step;
    const struct TcStepFile *origin; /* of an input: the output that it is, if any */
} TcStepFile;

typedef enum {
    TC_STEP_COMPILE,
    TC_STEP_TRANSLATE, /* to another source, by -E or -S */
    TC_STEP_LINK,
    TC_STEP_EDIT, /* the output stands for the input */
    TC_STEP_ARCHIVE,
    TC_STEP_OTHER_COMPILER,
} TcStepKind;

struct TcStep {
    TcStepKind kind;
    TcSpyTool tool;
    char *program, *directory;
    char *source;        /* as the command spells it; empty unless it compiles or translates */
    GPtrArray *words;    /* without the program, the source, -c and the output */
    GPtrArray *settings; /* NAME=value */
    GPtrArray *inputs;   /* TcStepFiles, of which the source is the first */
    GPtrArray *outputs;  /* the main one is the first, and modules follow */

    gboolean is_fresh; /* it ran in this run of the build */
};

#define TC_STEP_VARIANT_TYPE "(yyayayayaayaaya(ayayayyaay)a(ayayayyaay))"

TcStep *tc_step_new(TcStepKind kind, TcSpyTool tool, const char *program, const char *directory);
void tc_step_free(TcStep *step);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcStep, tc_step_free)

TcStepFile *tc_step_file_new(const char *spelling, const char *path, TcSpyContent content,
                             const char *digest);
void tc_step_file_free(TcStepFile *file);

/* These add a copy, and return it. */
TcStepFile *tc_step_add_input(TcStep *step, const TcStepFile *file);
TcStepFile *tc_step_add_output(TcStep *step, const TcStepFile *file);

static inline gboolean tc_step_has_source(const TcStep *step)
{
    return step->kind == TC_STEP_COMPILE || step->kind == TC_STEP_TRANSLATE;
}

static inline const TcStepFile *tc_step_source(const TcStep *step)
{
    return step->inputs->pdata[0];
}

static inline const TcStepFile *tc_step_product(const TcStep *step)
{
    return step->outputs->pdata[0];
}

static inline gboolean tc_step_file_is_text(const TcStepFile *file)
{
    return file->content == TC_SPY_TEXT || file->content == TC_SPY_NEW_TEXT;
}

gboolean tc_step_is_fortran(const TcStep *step);

/* A digest that is the same whenever the command is run again. */
char *tc_step_name(const TcStep *step);

/* A floating reference. */
GVariant *tc_step_pack(const TcStep *step);

/* NULL if it makes no sense. */
TcStep *tc_step_unpack(GVariant *packed);

/* The spy's digest of the file as it is now, or NULL. */
char *tc_step_digest_of(const char *path);

gboolean tc_step_file_is_in_place(const TcStepFile *file);

/* Adds the string with its end, so that neighbours stay apart. */
void tc_checksum_add(GChecksum *checksum, const char *text);
