#include "lib/diagnose/reasons.h"

#include <string.h>

enum { MOST_LINES_NAMED = 8 };

/* In these, NAME and WHERE stand for those of a TcMention. */

/* NOLINTBEGIN(bugprone-suspicious-missing-comma): each sentence has a designator */
static const char *const carries[TC_CARRIES] = {
    [TC_CARRY_FLOW] = "a task reads what an earlier one wrote",
    [TC_CARRY_OVERWRITE] = "a task overwrites what an earlier one reads",
    [TC_CARRY_OWN_READ] = "the site's own code reads what a task wrote",
    [TC_CARRY_OWN_WRITE] = "the site's own code overwrites it while a task may be using it",
    [TC_CARRY_OUTPUT] = "tasks write output in turn, and threads would change the order",
    [TC_CARRY_INPUT] = "tasks read input in turn, and threads would change the order",
    [TC_CARRY_FILE] = "tasks use a file in turn, and threads would change the order",
    [TC_CARRY_LIBRARY] = "the library keeps it from one call to the next",
    [TC_CARRY_CONTROL] = "tasks change it, and it decides how the loop goes on",
    [TC_CARRY_SAME_ELEMENT] = "several tasks store results in the same element",
    [TC_CARRY_LAST_VALUE] = "not every task writes it, and which does so last decides a value that "
                            "may be read afterwards",
    [TC_CARRY_PARTLY_LOCKED] = "only some of its uses are under a lock",
    [TC_CARRY_INNER_INDEX] = "a task can need the value that it had before, but as the index of an "
                             "inner DO it cannot be shared",
    [TC_CARRY_EARLY_EXIT] =
        "line LINE can leave the loop early, so whether a task runs depends on those before it",
    [TC_CARRY_THROW] =
        "the throw or jump at WHERE can leave the loop early, so whether a task runs "
        "depends on those before it",
    [TC_CARRY_IRREGULAR_TEST] =
        "the test on line LINE is not that of an index with a fixed step and bound",
    [TC_CARRY_FLOATING_POINT_MODE] = "WHERE sets it for one thread, when others may have been "
                                     "started; set it before the first site",
    [TC_CARRY_ERRNO] = "WHERE reads what the tasks left in it, and each thread has its own",
    [TC_CARRY_INSERTION] = "[] at WHERE adds any key that is missing, which at() and find() do not",
    [TC_CARRY_FIRST_CALL] =
        "the first task to reach WHERE sets it for good, from a value of that task's",
    [TC_CARRY_STEP] = "it goes up by the same step in each iteration",
    [TC_CARRY_BEST] = "it only keeps the best so far",
    [TC_CARRY_INDEX] = "it is the loop's index",
    [TC_CARRY_SUM] = "it is only updated as a reduction is",
    [TC_CARRY_SCRATCH] = "each task uses it as scratch",
    [TC_CARRY_THREAD_LOCAL] = "it is thread-local, so other threads would need a copy of its value",
};

static const char *const bars[TC_BARS] = {
    [TC_BAR_UNNAMED] = "the site does not use it by name, so a clause would not reach it",
    [TC_BAR_POINTER] = "it is reached through a pointer, which would not follow a clause",
    [TC_BAR_CALLEE] = "a clause would not reach NAME, which uses it by name",
    [TC_BAR_TWO_NAMES] = "it has a second name, by EQUIVALENCE, a binding or an argument, which a "
                         "clause would not reach",
    [TC_BAR_QUALIFIED] = "it belongs to a class or a namespace",
    [TC_BAR_NAMELIST] = "it is in a NAMELIST, and so cannot be in a clause",
    [TC_BAR_NO_SIZE] = "a clause needs its size to be declared",
    [TC_BAR_OPTIONAL] = "it may be absent or unallocated, and a clause would copy it even then",
    [TC_BAR_CONSTRUCTORS] =
        "its class has its own rules for copying or destroying it; declare it inside the loop",
    [TC_BAR_NOT_A_NUMBER] = "OpenMP reduces only plain numbers and arrays of them",
    [TC_BAR_TOO_LARGE] = "a copy of it might not fit on a thread's stack",
    [TC_BAR_READ_AFTER] = "its last value is read after the site",
    [TC_BAR_NOT_VISIBLE] =
        "the site cannot name it, to give the threads the value that it had before",
    [TC_BAR_BLANK_COMMON] = "blank COMMON cannot be threadprivate",
    [TC_BAR_BLOCK_MEMBER] = "threadprivate would take all of its COMMON block, and the threads "
                            "must share NAME; move it to a block of its own",
    [TC_BAR_EQUIVALENCE] = "an EQUIVALENCE in NAME forbids making it threadprivate",
    [TC_BAR_INITIALIZER] =
        "a static initialiser takes its address, which forbids making it threadprivate",
    [TC_BAR_DO_INDEX] = "it is the index of a DO, which cannot be threadprivate",
    [TC_BAR_NO_EXTENT] = "the source does not show how much of it a copy would need",
    [TC_BAR_ALIASED] = "something else in the loop reaches the same memory",
    [TC_BAR_NO_EDIT] =
        "it is used in a macro, a callee or a pure routine, where the patch cannot change that",
};

static const char *const remedies[TC_REMEDIES] = {
    [TC_REMEDY_SEED] = "give each iteration a generator of its own, seeded from its index, as "
                       "rand_r and erand48 allow; the numbers will change",
    [TC_REMEDY_SCAN] =
        "use a scan: store each iteration's term in a threaded loop, and add them up in a second",
    [TC_REMEDY_FROM_INDEX] = "compute it from the loop's index",
    [TC_REMEDY_SECOND_BUFFER] =
        "read from one array and write to a second, and swap them afterwards; where tasks also "
        "read new values, that changes the method",
    [TC_REMEDY_INNER_LOOP] = "annotate the loop further in, on line LINE",
    [TC_REMEDY_LOCK] = "if any order will do, put ANNOTATE_LOCK_ACQUIRE and ANNOTATE_LOCK_RELEASE "
                       "around its uses, from line LINE, and check again",
    [TC_REMEDY_OWN_SCRATCH] =
        "declare or allocate it inside the loop, and pass it to the routines that use it",
    [TC_REMEDY_OWN_SUM] = "keep it in a local variable of the loop's own routine",
    [TC_REMEDY_WRITE_LATER] = "store the results in an array, and write them after the loop",
    [TC_REMEDY_READ_FIRST] = "read it all before the loop",
    [TC_REMEDY_SKIP] = "let the loop run to its end, note the iteration that would have left it, "
                       "and act on that afterwards",
};
/* NOLINTEND(bugprone-suspicious-missing-comma) */

static const char *const obstacles[TC_OBSTACLES] = {
    [TC_OBSTACLE_IRREGULAR_HEAD] = "The loop at WHERE must be a `for` or a DO that sets an index, "
                                   "compares just that with a bound, and steps it.",
    [TC_OBSTACLE_IN_MACRO] =
        "The code at WHERE comes from a macro, where no directive can go; write it out.",
    [TC_OBSTACLE_ALREADY_THREADED] = "It has an OpenMP directive already, at WHERE.",
    [TC_OBSTACLE_GENERATED] = "The build generates the file that has the loop at WHERE, and would "
                              "undo a patch; change what generates it.",
    [TC_OBSTACLE_PURE] = "The loop at WHERE is in a PURE, ELEMENTAL or constexpr routine, or in a "
                         "DO CONCURRENT, where no directive can go.",
    [TC_OBSTACLE_OLD_OPENMP] = "The code at WHERE needs OpenMP 5.0, which its compiler is not "
                               "known to have; loop over an index.",
    [TC_OBSTACLE_JUMP_IN] =
        "A jump from outside leads into the code at WHERE, which OpenMP forbids.",
    [TC_OBSTACLE_SCOPE] = "The code at WHERE declares a variable that is used after it; declare "
                          "that before the annotation.",
    [TC_OBSTACLE_BINDING] = "The loop at WHERE uses a structured binding, which clang cannot share "
                            "with threads; copy it to an ordinary variable.",
    [TC_OBSTACLE_HIDDEN_OPERATOR] =
        "A variable called NAME hides the intrinsic that the loop at WHERE needs; rename it.",
    [TC_OBSTACLE_NO_OPERATOR] = "NAME is declared a reduction, but no clause for it can be told "
                                "from the code: write its reduction yourself.",
    [TC_OBSTACLE_NO_STEP] =
        "NAME is declared an induction variable, but not every iteration steps it by one constant: "
        "compute it from the loop's index, and check again.",
    [TC_OBSTACLE_NESTED_LOCKS] = "The annotated locks nest at WHERE, which critical sections "
                                 "cannot: replace each with an OpenMP nestable lock.",
    [TC_OBSTACLE_UNPAIRED_LOCK] = "The lock at WHERE is not released in the same block on every "
                                  "path, as a critical section must be.",
    [TC_OBSTACLE_NO_SOURCE] =
        "Some of its code must be rewritten, and --no-source kept that out of the result.",
    [TC_OBSTACLE_RECURSION] = "Its routine is recursive, and no team can be started around the "
                              "outermost call; do that by hand.",
};

#define FLAGS_HELP                                                                                 \
    "give the flags that it is built with, such as -I and -D, in --compile-flags or a "            \
    "compile_commands.json"

static const struct {
    const char *id, *reason, *help;
} doubts[TC_DOUBTS] = {
    [TC_DOUBT_SAMPLED] = {"partly-checked", "only a sample of its instances was checked", NULL},
    [TC_DOUBT_PAUSED] = {"partly-checked", "some of its instances ran while collection was paused",
                         NULL},
    [TC_DOUBT_CUT_SHORT] = {"partly-checked", "the run was cut short", NULL},
    [TC_DOUBT_BLIND_SPOT] = {"partly-checked", "the check could not see all that the run did",
                             "`threadcast report` names what it could not see"},
    [TC_DOUBT_TOO_DEEP] = {"check-limit", "it ran inside 64 other site instances", NULL},
    [TC_DOUBT_TOO_MANY_TASKS] = {"check-limit", "an instance has more than 4,294,967,295 tasks",
                                 NULL},
    [TC_DOUBT_OTHER_THREADS] = {"site-not-checked",
                                "other threads ran during it, and only one is followed", NULL},
    [TC_DOUBT_ONE_TASK] = {"site-not-checked", "no checked instance had a second task",
                           "check an input on which it has several tasks; if it never has, "
                           "annotate a loop inside it"},
    [TC_DOUBT_NO_TASK] = {"site-not-checked", "no checked instance had a task", NULL},
    [TC_DOUBT_BROKEN_LOG] = {"site-not-checked", "part of its log is lost", NULL},
    [TC_DOUBT_NOT_STORED] = {"site-not-checked", "no check of it was stored", NULL},
    [TC_DOUBT_BINARY_CHANGED] = {"binary-changed", "the build that ran cannot be found", NULL},
    [TC_DOUBT_NO_DEBUG_INFO] =
        {"no-debug-info",
         "it was built without full debug information, so its variables are not known",
         "rebuild with -O0 -g"},
    [TC_DOUBT_UNREADABLE_DEBUG_INFO] = {"debug-info-unreadable",
                                        "its debug information cannot be read", NULL},
    [TC_DOUBT_OPTIMIZED] = {"optimized-build",
                            "it was built with optimisation, which hides variables in registers",
                            NULL},
    [TC_DOUBT_NO_FRAME_POINTER] =
        {"unsupported-build",
         "it was built with -fomit-frame-pointer, so its variables cannot be found", NULL},
    [TC_DOUBT_UNRECORDED_LEVEL] = {"unsupported-build",
                                   "its debug information does not show whether it was optimised",
                                   NULL},
    [TC_DOUBT_FORTRAN_LTO] =
        {"unsupported-build",
         "it was built with -flto, under which gfortran does not describe every variable", NULL},
    [TC_DOUBT_ZSTD] =
        {"unsupported-build",
         "its debug information is compressed with zstd, which the check does not support", NULL},
    [TC_DOUBT_OTHER_COMPILER] = {"unsupported-build",
                                 "the check does not support the compiler that built it", NULL},
    [TC_DOUBT_PARSE_ERROR] = {"source-not-parsed", "WHERE does not parse: NAME", FLAGS_HELP},
    [TC_DOUBT_SKIPPED_LINE] =
        {"source-not-parsed",
         "WHERE has code in the binary, but a preprocessor condition left it out of the parse",
         FLAGS_HELP},
    [TC_DOUBT_NOT_IN_SOURCE] =
        {"source-not-parsed", "its annotation is not at WHERE, or that file cannot be read",
         "rebuild if the file has changed; if it has moved, give its directory with --search-dir"},
    [TC_DOUBT_TASKS_ELSEWHERE] = {"site-not-checked",
                                  "its tasks begin in another routine than it does",
                                  "put the site's and the tasks' annotations in one routine"},
    [TC_DOUBT_THREADED] = {"site-not-checked", "OpenMP threads it already",
                           "check a build without -fopenmp"},
    [TC_DOUBT_NO_LOOP] =
        {"site-not-checked",
         "an iteration task is in no loop, or a begin and its end are in different blocks",
         "put each iteration task in a loop, even one that ANNOTATE_AGGREGATE_TASK counted for the "
         "prediction, and each end in the block of its begin"},
    [TC_DOUBT_FORMAT_1] = {"site-not-checked", "NAME", NULL},
    [TC_DOUBT_LATE_ANNOTATION] = {"site-not-checked",
                                  "line LINE comes before the task's annotation, so it counts as "
                                  "part of the iteration before",
                                  "move the annotation to the top of the loop's body"},
    [TC_DOUBT_TOO_MANY_PIECES] = {"check-limit",
                                  "its tasks touch too many separate pieces of memory", NULL},
    [TC_DOUBT_DISPUTED] =
        {"site-not-checked",
         "one input needs NAME to be shared, and another needs a copy for each thread",
         "use a variable for each purpose"},
};

static const struct {
    const char *reason, *help;
} gaps[TC_GAPS] = {
    [TC_GAP_NEVER_RAN] = {"WHERE never ran, and it uses NAME", "check an input that reaches"},
    [TC_GAP_ONE_TASK] = {"only one task ran WHERE, and a second would meet it in NAME",
                         "check an input on which several tasks reach"},
    [TC_GAP_FEW_TASKS] = {"with more iterations, two would meet in NAME at WHERE",
                          "check an input with more iterations of"},
    [TC_GAP_STALE_READ] = {"WHERE can read what an earlier iteration left in NAME",
                           "set it at the top of the loop's body, or check an input on which some "
                           "task does not set it before"},
    [TC_GAP_LATER_READ] = {"WHERE never ran, and it can read what the site leaves in NAME",
                           "check an input that reaches"},
    [TC_GAP_UNLOCATED] = {"the debug information does not say where NAME is, which WHERE writes",
                          "build with just -O0 -g the file of"},
    [TC_GAP_OTHER_INSTANCE] = {"WHERE is also compiled for an instance of NAME that never ran",
                               "check an input that reaches every instance of"},
    [TC_GAP_NOT_UNDERSTOOD] = {"WHERE never ran, and NAME is not understood",
                               "check an input that reaches"},
};

char *tc_mention_where(const TcMention *mention)
{
    g_autofree char *file = g_filename_display_basename(mention->file ? mention->file : "?");
    return mention->line ? g_strdup_printf("%s:%u", file, mention->line) : g_steal_pointer(&file);
}

/* One pass, so that a user's name is never taken for a placeholder. */
static char *fill(const char *pattern, const TcMention *mention)
{
    GString *text = g_string_new(NULL);
    g_autofree char *where = tc_mention_where(mention),
                    *line = g_strdup_printf("%u", mention->line);
    const char *const fields[][2] = {
        {"NAME", mention->name ? mention->name : "a routine"}, {"WHERE", where}, {"LINE", line}};
    for (pattern = pattern ? pattern : ""; *pattern;) {
        gsize field = 0;
        while (field < G_N_ELEMENTS(fields) &&
               !(g_str_has_prefix(pattern, fields[field][0]) &&
                 !g_ascii_isupper(pattern[strlen(fields[field][0])])))
            field++;
        if (field < G_N_ELEMENTS(fields))
            g_string_append(text, fields[field][1]);
        else
            g_string_append_c(text, *pattern);
        pattern += field < G_N_ELEMENTS(fields) ? strlen(fields[field][0]) : 1;
    }
    return g_string_free(text, FALSE);
}

char *tc_reason_carried(const TcVariableVerdict *variable)
{
    if (variable->class != TC_CLASS_CARRIED || variable->stored_reason)
        return g_strdup(variable->stored_reason);
    const char *bar = bars[variable->bar % TC_BARS];
    g_autofree char *pattern =
        g_strconcat(carries[variable->carry % TC_CARRIES], bar ? ", but " : NULL, bar, NULL);
    return fill(pattern, &variable->culprit);
}

char *tc_reason_remedy(const TcVariableVerdict *variable)
{
    const char *remedy =
        variable->class == TC_CLASS_CARRIED ? remedies[variable->remedy % TC_REMEDIES] : NULL;
    return remedy ? fill(remedy, &(TcMention){.line = variable->remedy_line}) : NULL;
}

char *tc_reason_unchecked(const TcVerdict *verdict)
{
    const TcGap *gap = tc_verdict_open_gap(verdict);
    return verdict->doubt || !gap
               ? fill(doubts[verdict->doubt % TC_DOUBTS].reason, &verdict->doubted)
               : fill(gaps[gap->kind % TC_GAPS].reason, &gap->at);
}

/* NULL where the catalogue's will do. */
static char *help_for(const TcVerdict *verdict)
{
    const TcGap *first = tc_verdict_open_gap(verdict);
    if (verdict->doubt || !first)
        return g_strdup(doubts[verdict->doubt % TC_DOUBTS].help);
    GString *help = g_string_new(gaps[first->kind % TC_GAPS].help);
    g_autoptr(GHashTable) named = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TC_EACH (const TcGap, gap, verdict->gaps) {
        g_autofree char *where = tc_mention_where(&gap->at);
        if (!gap->guard && g_hash_table_add(named, g_strdup(where)) &&
            g_hash_table_size(named) <= MOST_LINES_NAMED)
            g_string_append_printf(help, "%s %s", g_hash_table_size(named) > 1 ? "," : "", where);
    }
    if (g_hash_table_size(named) > MOST_LINES_NAMED)
        g_string_append_printf(help, " and %u more", g_hash_table_size(named) - MOST_LINES_NAMED);
    return g_string_free(help, FALSE);
}

static const char *diagnosis_of(const TcVerdict *verdict)
{
    if (verdict->stored_cause && tc_catalog_find(verdict->stored_cause))
        return verdict->stored_cause;
    return verdict->doubt % TC_DOUBTS ? doubts[verdict->doubt % TC_DOUBTS].id : "site-not-checked";
}

char *tc_reason_obstacle(const TcVerdict *verdict)
{
    return fill(obstacles[verdict->obstacle % TC_OBSTACLES], &verdict->obstructed);
}

static char *reason_of_verdict(const TcVerdict *verdict, char **remedy)
{
    /* What only lacks a clause is the lesser obstacle. */
    const TcVariableVerdict *gravest = NULL;
    TC_EACH (const TcVariableVerdict, variable, verdict->variables)
        if (variable->class == TC_CLASS_CARRIED && (!gravest || (gravest->bar && !variable->bar)))
            gravest = variable;
    if (gravest) {
        g_autofree char *carried = tc_reason_carried(gravest);
        *remedy = tc_reason_remedy(gravest);
        return g_strdup_printf("it is dependent on %s: %s", gravest->name, carried);
    }
    g_autofree char *reason = tc_reason_unchecked(verdict);
    *remedy = help_for(verdict);
    *remedy = *remedy ? *remedy : g_strdup(tc_catalog_find(diagnosis_of(verdict))->help);
    return g_strconcat("it is not checked: ", reason, NULL);
}

char *tc_reason_left(const TcPlannedSite *site, char **remedy)
{
    *remedy = NULL;
    switch (site->decision) {
    case TC_LEFT_FOR_VERDICT:
        return reason_of_verdict(site->verdict, remedy);
    case TC_LEFT_FOR_OBSTACLE:
        *remedy = tc_reason_obstacle(site->verdict);
        return g_strdup("no edit can thread it as it is written");
    case TC_LEFT_FOR_FORMAT:
        *remedy = g_strdup("run 'threadcast dependencies' again");
        return g_strdup("it was checked by a release that did not read the source");
    case TC_LEFT_NO_GAIN:
        return g_strdup("it would not gain");
    case TC_LEFT_MAY_LOSE:
        *remedy = g_strdup("to try it all the same, name it with --sites");
        return g_strdup("it might gain, but might as well get slower");
    case TC_LEFT_FOR_PARTNER:
        *remedy = g_strdup("to try them together, name both with --sites");
        return g_strdup(
            "it might get slower, since its data would move to and from a site that stays serial");
    case TC_LEFT_SLIGHT:
        return g_strdup("the other sites give 99% of the gain");
    case TC_LEFT_UNTIMED:
        *remedy = g_strdup(
            "run 'threadcast suitability' on an input that reaches it, or name it with --sites");
        return g_strdup("the newest prediction does not have it");
    case TC_LEFT_UNCHECKED:
        *remedy = g_strdup("run 'threadcast dependencies' on an input that reaches it");
        return g_strdup("it would gain, but no check of this source has seen it");
    case TC_LEFT_FOR_LEVEL:
        return g_strdup("another level of its nest gains more");
    case TC_LEFT_INSIDE:
        return g_strdup_printf("it runs inside site '%s', which is threaded",
                               site->other->verdict->name);
    case TC_LEFT_FOR_CLASH:
        *remedy = g_strdup("give each site a variable, or a COMMON block, of its own");
        return g_strdup_printf(
            "of it and site '%s', one needs %s to be threadprivate and the other cannot bear that",
            site->other->verdict->name, site->clash->name);
    case TC_LEFT_UNREACHED:
        *remedy = g_strdup("give the check an input that does");
        return g_strdup("the check's input does not reach it");
    case TC_LEFT_ONE_ITERATION:
        *remedy = g_strdup("if the real input gives it several, check one that does too");
        return g_strdup("it never had a second iteration in the check");
    case TC_LEFT_UNANNOTATED:
        *remedy = g_strdup("annotate it by hand, and run 'threadcast dependencies'");
        return g_strdup("it could not be checked, since it does not compile with annotations");
    case TC_LEFT_UNBUILT:
        *remedy = g_strdup("thread it by hand");
        return g_strdup("it does not compile once it is threaded");
    case TC_LEFT_WRONG:
        *remedy = g_strdup("check it on the real input. If it crashed, set OMP_STACKSIZE higher; "
                           "if only rounding differs, raise --tolerance");
        return g_strdup("threaded, it changes the program's output, crashes or hangs");
    case TC_LEFT_SLOWER:
        return g_strdup(site->is_measured && site->speedup > 1
                            ? "threaded, it left the whole program no faster, as measured"
                            : "threaded, it was measured to be no faster");
    default:
        return g_strdup("--sites does not name it");
    }
}

/* How a binary was built is one cause, however many sites it has. */
void tc_diagnose_unchecked(GPtrArray *diagnoses, const TcPlace *place, const TcVerdict *verdict)
{
    const char *id = diagnosis_of(verdict);
    if (g_str_equal(id, "debug-info-unreadable") && tc_diagnoses_have(diagnoses, id))
        return;
    g_autofree char *reason = tc_reason_unchecked(verdict);
    gboolean is_own = g_str_equal(id, "site-not-checked") || g_str_equal(id, "check-limit");
    for (guint i = 0; !is_own && place && i < diagnoses->len; i++) {
        TcDiagnosis *said = diagnoses->pdata[i];
        if (g_str_equal(said->entry->id, id) && said->place &&
            said->place->module == place->module && g_str_has_suffix(said->message, reason)) {
            g_free(said->note);
            said->note = g_strdup_printf("the same holds for %u more", (guint)said->count++);
            return;
        }
    }
    TcDiagnosis *diagnosis =
        tc_diagnose(diagnoses, id, place, "site '%s' is not checked: %s", verdict->name, reason);
    diagnosis->count = 1;
    diagnosis->help = help_for(verdict);
}
