/* A private copy of a working directory, in which a program is run again and again as if for the
 * first time, with the same standard input. */
#pragma once

#include <glib.h>

typedef struct TcWorkspace TcWorkspace;

typedef struct {
    const char *directory;       /* the user's, which is never written */
    const char *scratch;         /* all that the workspace keeps goes here */
    const char *const *left_out; /* canonical paths in `directory` that are not copied */
    const char *input;           /* a file for standard input; NULL for the caller's own */
    /* Whether a file bears on tc_workspace_digest. */
    gboolean (*is_data)(const char *path, gpointer data);
    gpointer data;
} TcWorkspaceRequest;

TcWorkspace *tc_workspace_new(const TcWorkspaceRequest *request, GError **error);
void tc_workspace_free(TcWorkspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcWorkspace, tc_workspace_free)

/* Of the data files' names, sizes and times, and of standard input. The caller frees it. */
char *tc_workspace_digest(const TcWorkspace *workspace);

typedef struct {
    char **arguments;
    char **wrapper;          /* words that go before them, untouched; or NULL */
    GHashTable *substitutes; /* from the user's canonical paths to stand-ins; or NULL */
    char **settings;         /* NAME=VALUE for the environment; or NULL */
    double most_seconds;     /* after which it is ended, with all that it started; 0 for no limit */
    gboolean is_guarded;     /* watch for writes outside the copy, which makes it no run to time */
    gboolean shows_errors;   /* its standard error is the caller's; otherwise it is kept */
    const char *outputs;     /* a folder, emptied first, for what it leaves; NULL to drop that */
} TcTrial;

typedef struct {
    int status, signal; /* the latter is 0 if it exited */
    gboolean was_ended; /* at `most_seconds` */
    double seconds;
    char *stray_file; /* of a guarded run: one outside the copy that it wrote or was about to */
    char *last_error; /* the end of its standard error, if that was kept */
} TcTrialOutcome;

void tc_trial_outcome_clear(TcTrialOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcTrialOutcome, tc_trial_outcome_clear)

/* Fails only if it cannot be started or the copy cannot be kept. */
gboolean tc_workspace_run(TcWorkspace *workspace, const TcTrial *trial, TcTrialOutcome *outcome,
                          GError **error);
