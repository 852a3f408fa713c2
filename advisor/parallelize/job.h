/* One `threadcast parallelize`: what it has learnt so far, and how it builds and runs the program.
 */
#pragma once

#include "lib/diagnose/diagnosis.h"
#include "lib/plan/revision.h"
#include "lib/result/result.h"
#include "lib/run/build/build.h"
#include "lib/run/trial/workspace.h"

/* A way to run the program. */
typedef struct {
    TcWorkspace *workspace;
    GStrv arguments;
    char *digest;  /* of all that its results depend on */
    char *outputs; /* a folder with what its first run left */
    double seconds;
    int status;
} TcInput;

typedef struct {
    char *project; /* where each step's result goes */
    char *scratch;
    gboolean keeps_logs;
    guint cores;   /* on which it is measured */
    guint threads; /* for which loops are chosen */
    TcBuild *build;
    TcProgram *program;
    TcInput real, small; /* the latter has no workspace unless one was given */
    GKeyFile *steps;     /* what each finished one gave, by a digest of what went into it */
    GPtrArray *diagnoses;

    GPtrArray *loops; /* TcHotLoop */
    double surveyed_seconds, sample_seconds;
    TcCheck *check;   /* of the user's own text; each verdict has its loop's name */
    GHashTable *left; /* from a TcHotLoop to the TcDecision that a step has come to */
    TcResult *timed;  /* NULL if no loop may be threaded */
} TcJob;

/* A step that returns false has set an error or, if not, added the one cause to the diagnoses. */

void tc_job_clear(TcJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(TcJob, tc_job_clear)

void tc_job_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The caller frees it. */
char *tc_job_path(const TcJob *job, const char *name);

/* NULL until that step has been finished with this key. The caller frees it. */
char *tc_job_recall(const TcJob *job, const char *step, const char *key);
void tc_job_remember(TcJob *job, const char *step, const char *key, const char *value);

/* For when what was remembered may no longer hold. */
void tc_job_forget(const TcJob *job);
void tc_job_forget_step(TcJob *job, const char *step);

/* From the user's executables to those built with `revision`, which may be NULL. */
GHashTable *tc_job_build(TcJob *job, TcVariantKind kind, const TcRevision *revision,
                         GError **error);

typedef struct {
    const char *command; /* of threadcast's, and the kind of result */
    const char *const *options;
    const TcInput *input;
    TcVariantKind kind;
    const TcRevision *revision;
    double most_seconds; /* 0 for no limit */
    guint repeat;        /* tells it from an equal step */
    gboolean is_private; /* its result is kept out of the project */
} TcCollecting;

/* Builds and collects, unless that has been done. Returns the result's path. */
char *tc_job_collect(TcJob *job, const TcCollecting *collecting, GError **error);

/* NULL if it has not been examined. */
TcVerdict *tc_job_verdict(const TcJob *job, const TcHotLoop *loop);
TcHotLoop *tc_job_loop(const TcJob *job, const char *name);

char *tc_job_users_path(gconstpointer job, const char *path);

/* Returns whether a set of TcHotLoop passes. */
typedef gboolean TcLoopTest(TcJob *job, const GPtrArray *loops, gpointer data, GError **error);

/* Of loops that fail together, marks as few as it can with `decision`, so that the rest pass. */
gboolean tc_job_sift(TcJob *job, const GPtrArray *loops, TcLoopTest *test, gpointer data,
                     guint decision, GError **error);
