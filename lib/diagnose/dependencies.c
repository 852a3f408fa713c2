#include "lib/diagnose/checks.h"

#include "lib/base/error.h"
#include "lib/result/check_limits.h"

#include <signal.h>
#include <string.h>

static const struct {
    const char *message, *help;
} limits[] = {
    [TC_LIMIT_STATIC_DATA] =
        {"Valgrind has room for 2.0 GB of static data, and the program has more",
         "build the check's program with smaller arrays, or allocate them"},
    [TC_LIMIT_MEMORY] = {"the check ran out of memory",
                         "check a smaller input, or raise the limit on memory; the check takes "
                         "up to 13 bytes for each element that a site touches"},
    [TC_LIMIT_THREADS] = {"Valgrind follows at most 2,000 threads",
                          "check the program with fewer threads"},
    [TC_LIMIT_MAPPINGS] = {"the program has more memory mappings than Valgrind can follow",
                           "check a smaller input"},
    [TC_LIMIT_INSTRUCTION] = {"the program has an instruction that Valgrind cannot run, such as "
                              "one of AVX-512",
                              "build with just -O0 -g, without -march"},
    [TC_LIMIT_BREAK] = {"Valgrind gives out at most 8 MB through sbrk",
                        "check a smaller input, or build with the C library's malloc"},
    [TC_LIMIT_SET_ID] = {"Valgrind cannot run a set-uid program",
                         "start threadcast from inside that program, or do without it"},
    [TC_LIMIT_SYSTEM_CALL] = {"the program failed after a system call that Valgrind does not know",
                              "build threadcast with a newer Valgrind"},
    [TC_LIMIT_INTERNAL_ERROR] = {"Valgrind met an error of its own",
                                 "its message is in the result's .valgrind file; please report it"},
    [TC_LIMIT_INSTRUMENTED] = {"a program built with a sanitizer or -pg cannot be checked",
                               "build with just -O0 -g, without -fsanitize and -pg"},
    [TC_LIMIT_NO_RECORDER] = {"an annotated process ran without the recorder",
                              "pass THREADCAST_RECORDER and THREADCAST_TRACES through to it; link "
                              "a static program with $(pkg-config --static --libs threadcast)"},
    [TC_LIMIT_NO_LOG] = {"a process could not write to the result",
                         "run the check as the user that the program changes to, and see that the "
                         "disk has room"},
    [TC_LIMIT_MAPPED_TWICE] = {"a site uses a file that is mapped at two addresses",
                               "check a build that maps it once"},
    [TC_LIMIT_LARGE_REMAPPING] =
        {"a task protects, discards or replaces over 64 MB of memory at once",
         "check a smaller input"},
};

static void say_limit(GPtrArray *diagnoses, TcCheckLimit limit)
{
    const char *id = limit == TC_LIMIT_NO_RECORDER || limit == TC_LIMIT_NO_LOG
                         ? "recorder-not-loaded"
                         : "check-limit";
    if (!tc_diagnoses_have(diagnoses, id))
        tc_diagnose(diagnoses, id, NULL, "%s", limits[limit].message)->help =
            g_strdup(limits[limit].help);
}

/* The program's ending is then not its own doing. */
static void explain_limit(GPtrArray *diagnoses, TcCheckLimit limit)
{
    for (guint i = diagnoses->len; i-- > 0;)
        if (g_str_has_prefix(((TcDiagnosis *)diagnoses->pdata[i])->entry->id, "program-"))
            g_ptr_array_remove_index(diagnoses, i);
    say_limit(diagnoses, limit);
}

GPtrArray *tc_check_dependencies(const TcResult *result)
{
    GPtrArray *diagnoses = tc_diagnoses_new();
    const TcManifest *manifest = result->manifest;
    tc_check_run(diagnoses, result);
    TcCheckLimit limit = tc_check_limit_reached(result);
    if (limit && limit < TC_LIMIT_FIRST_BLIND_SPOT) {
        explain_limit(diagnoses, limit);
        return diagnoses;
    }
    for (guint i = 0; manifest->ending == TC_ENDING_SIGNALLED && manifest->status == SIGKILL &&
                      i < diagnoses->len;
         i++) {
        TcDiagnosis *killed = diagnoses->pdata[i];
        if (g_str_equal(killed->entry->id, "program-killed") && !killed->note)
            killed->note = g_strdup("the kernel sends that when memory runs out, and the check "
                                    "takes several times the program's own");
    }
    if (tc_result_problem(result, TC_ERROR_TOO_NEW) || manifest->ending == TC_ENDING_NOT_STARTED)
        return diagnoses;
    tc_check_absences(diagnoses, result);
    if (limit)
        say_limit(diagnoses, limit);
    tc_check_pauses(diagnoses, result->recording);
    for (guint i = 0; i < result->recording->modules->len; i++) {
        const TcModule *module = result->recording->modules->pdata[i];
        if (module->examined && (module->has_debug_info || module->debug_fault))
            tc_check_module(diagnoses, module);
    }
    return diagnoses;
}
