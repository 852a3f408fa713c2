/* One construct of a checked site: what its source may do, beside what the run saw, by variable. */
#pragma once

#include "lib/depend/coverage.h"
#include "lib/depend/observed.h"
#include "lib/depend/site_shape.h"
#include "lib/depend/verdict.h"

/* A variable, or what one path from it leads to through pointers; or a part of either. */
typedef struct TcSubject TcSubject;
struct TcSubject {
    const TcSymbol *symbol; /* NULL behind a pointer of unknown origin */
    const char *path;       /* "" for the variable itself */
    GPtrArray *uses;        /* TcUse */
    GPtrArray *observed;    /* TcObserved */
    GPtrArray *writes;      /* TcUse: those that it had at first, before any went to a container */
    guint seen, seen_in_conflict; /* enum check_use */
    guint hint;
    gboolean is_written;
    gboolean is_recast;  /* some routine lays other variables over its bytes */
    gboolean is_aliased; /* something but its uses was seen to touch it */

    const TcSubject *whole; /* of a part, whose `path` goes on to its member */
    gboolean is_element;    /* a part that is one number, the same in every iteration */
    gboolean is_container;  /* with all that it owns, which may be several other subjects */
    GPtrArray *owned;       /* those of its `uses` that were changed to suit it */
    TcObserved *attributed; /* the one of its `observed` that was found by its uses' lines */
    TcVariableVerdict *verdict;
};

typedef struct {
    TcAnalysis *analysis;
    const TcRoutine *routine;
    const TcConstruct *construct;
    const TcCheckedSite *site;
    const TcHome *home;
    TcCoverage *coverage;
    const GPtrArray *observed; /* TcObserved */
    GHashTable *explained;     /* their pieces that some construct of the site has dealt with */
    TcUses *uses;
    GPtrArray *subjects;
    GHashTable *subjects_by_symbol; /* to an array of them; static ones are under their key */
    GArray *second_indexes; /* TcLoopForm: just the variable and its constant step; may be NULL */
    TcVerdict *verdict;
    guint loop; /* the construct's place among the verdict's */
} TcSiteContext;

/* Fills in `uses` and `subjects`. Release with tc_site_context_clear. */
void tc_site_context_gather(TcSiteContext *context);
void tc_site_context_clear(TcSiteContext *context);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcSiteContext, tc_site_context_clear)

/* One with no uses, which joins the context's. */
TcSubject *tc_subject_new(TcSiteContext *context, const TcSymbol *symbol, const char *path);

/* Adds a copy of the use that the subject can change. */
TcUse *tc_subject_adopt(TcSubject *subject, const TcUse *use);

void tc_subject_observe(TcSubject *subject, TcObserved *observed);

/* As the user would call it. The caller frees it. */
char *tc_subject_name(const TcSubject *subject);

/* Whether the construct may write any of it. */
gboolean tc_context_writes(const TcSiteContext *context, const TcPath *path);

/* The loop of the construct whose index it is, or NULL. */
const TcLoopForm *tc_context_loop_of(const TcSiteContext *context, const TcSymbol *symbol);

/* The body or task that leads to it, or NULL. */
const TcStatements *tc_context_body_of(const TcSiteContext *context, TcTerm term);

static inline gboolean tc_context_has_tasks(const TcSiteContext *context)
{
    return !context->construct->forms->len;
}

static inline gboolean tc_context_is_fortran(const TcSiteContext *context)
{
    return tc_dialect_is_fortran(context->routine->dialect);
}

/* Whether it is a variable of the source, and all of it. */
static inline gboolean tc_subject_is_named(const TcSubject *subject)
{
    return !subject->path[0] && !subject->whole;
}

static inline gboolean tc_subject_is_thread_local(const TcSubject *subject)
{
    return subject->symbol && subject->symbol->duration == TC_THREAD_DURATION &&
           !strchr(subject->path, '*');
}

/* Whether evaluating it changes anything. */
gboolean tc_context_has_effects(const TcSiteContext *context, TcTerm expression);

/* Whether it is a local that the run's accesses could not be traced to. */
gboolean tc_subject_is_unlocated(const TcSubject *subject);

/* Whether each use is of all of one number or pointer. */
gboolean tc_subject_is_scalar(const TcSubject *subject);

/* Whether the debug information's variable is that of the source. */
gboolean tc_variable_is_symbol(const TcVariable *variable, const TcSymbol *symbol);

/* For what has no TcSubject. The verdict owns the result. */
TcVariableVerdict *tc_context_add_carried(const TcSiteContext *context, const char *name,
                                          TcCarry how);
