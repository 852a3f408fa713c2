/* A checked site's code: the function that holds it, its tasks and their loops. */
#pragma once

#include "lib/depend/evidence.h"
#include "lib/depend/loop.h"
#include "lib/source/scanner.h"

typedef struct {
    const TcCheckedSite *site;
    const TcFunction *home; /* NULL if it cannot be read */
    const TcCheckedModule *module;
    TcLanguage language;
    const TcOperation *begin; /* NULL if the site is opened in another function */
    const TcOperation *task;  /* in `home`: the first task's annotation, or the call that has it */
    GArray *loops;            /* TcSiteLoop, around any task */
    GArray *innermost;        /* guint: for each loop that holds a task directly, its index */
    const TcOperation *prelude;
    gboolean is_collapsed; /* all `loops` are threaded as one, and `innermost` has the outermost */
    GArray *statements;    /* of `home`'s file, if that is Fortran and can be read; or NULL */
    gboolean has_explicit_tasks, has_tasks_in_callees, has_locks;
} TcOutline;

/* Release with tc_outline_clear. */
TcOutline tc_outline(const TcCheckedSite *site);
void tc_outline_clear(TcOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcOutline, tc_outline_clear)

static inline const TcSiteLoop *tc_outline_loop(const TcOutline *outline, guint index)
{
    return &g_array_index(outline->loops, TcSiteLoop,
                          g_array_index(outline->innermost, guint, index));
}

static inline gboolean tc_outline_is_fortran(const TcOutline *outline)
{
    return outline->language >= TC_LANGUAGE_FIXED_FORTRAN;
}

/* The instruction of `home` that led to an access, or NULL. */
const TcOperation *tc_outline_origin(const TcOutline *outline, const TcCallChain *chain);

/* Whether it lies in a loop that is to be threaded. With no loop, all of `home` counts. */
gboolean tc_outline_holds(const TcOutline *outline, const TcOperation *operation);

/* The first link of `chain` that is in the user's code, or NULL. */
const TcCallChain *tc_chain_in_user_code(const TcCallChain *chain);

/* Whether the variable is out of scope just before the site's loop, which there must be. */
gboolean tc_outline_body_declares(const TcOutline *outline, const TcVariable *variable);

/* Otherwise it is a lock's. */
gboolean tc_mark_is_task(const TcMark *mark);
