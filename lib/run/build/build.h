/* The user's build, recorded once and then replayed elsewhere with other sources and flags. */
#pragma once

#include <glib.h>

#define TC_BUILD_SPY_FILE "threadcast-build-spy.so"

#define TC_BUILD_ERROR g_quark_from_static_string("threadcast-build")

/* A message names the one cause, and quotes no source. */
typedef enum {
    TC_BUILD_FAILED,
    TC_BUILD_NOT_SEEN, /* the message ends with what to run */
    TC_BUILD_OTHER_COMPILER,
} TcBuildError;

typedef struct TcBuild TcBuild;

typedef struct {
    const char *command; /* for the shell, in the current directory; its output goes to stderr */
    gboolean is_silent;  /* its output goes nowhere instead */
    const char *spy;     /* the path of TC_BUILD_SPY_FILE */
    const char *record;  /* the file that adds up what this and earlier runs have seen */
    const char *scratch; /* where replays go */
    const char *program; /* as the user would run it */
} TcBuildRequest;

/* Runs the build. The result has the steps that lead to the program and its shared libraries or, if
 * the program is a script, to every executable that was linked. */
TcBuild *tc_build_new(const TcBuildRequest *request, GError **error);
void tc_build_free(TcBuild *build);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcBuild, tc_build_free)

/* A TcCompilation for each source file, with the user's paths and flags. The caller owns it. */
GPtrArray *tc_build_compilations(const TcBuild *build);

/* Of the commands, and of the text of every file that they read. */
const char *tc_build_digest(const TcBuild *build);

typedef enum {
    TC_FILE_UNRELATED,
    TC_FILE_SOURCE,    /* also a header or an INCLUDE file of the user's */
    TC_FILE_GENERATED, /* a source that a build wrote */
    TC_FILE_PRODUCT,   /* an object, a module, a library or an executable */
} TcFileRole;

/* `path` is canonical. */
TcFileRole tc_build_role(const TcBuild *build, const char *path);

/* The optimisation and other flags that the hot file `path` was compiled with, as shell words. */
char *tc_build_flags_of(const TcBuild *build, const char *path);

typedef enum {
    TC_VARIANT_SURVEYED, /* with debug information, and otherwise as it was */
    TC_VARIANT_TIMED,    /* that, and the annotations' header and library */
    TC_VARIANT_CHECKED,  /* that, at -O0, and with nothing that the check refuses or cannot run */
    TC_VARIANT_TRIAL,    /* as timed, with -fopenmp */
    TC_VARIANT_THREADED, /* exactly the user's flags and -fopenmp */
} TcVariantKind;

typedef struct {
    TcVariantKind kind;
    GHashTable
        *texts; /* from a source's canonical path to the GBytes that take its place; or NULL */
    const char *include_directory,
        *library; /* of the annotations: the paths to give the compiler */
} TcVariant;

/* Brings that kind's folder up to date, running only the steps that have changed, several at once.
 * Returns a table from the canonical path of each executable and shared library that the user's
 * build made to the path of its counterpart. On TC_BUILD_FAILED, `log` gets the compiler's words.
 */
GHashTable *tc_build_replay(TcBuild *build, const TcVariant *variant, char **log, GError **error);

/* The user's path for one in any variant's folder; a copy of any other. */
char *tc_build_users_path(const TcBuild *build, const char *path);

/* The folder under which a variant's files have the user's absolute paths. The caller frees it. */
char *tc_build_copies(const TcBuild *build, TcVariantKind kind);
