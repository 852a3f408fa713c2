#include "lib/diagnose/checks.h"

#include "lib/base/error.h"
#include "lib/base/words.h"

#include <errno.h>
#include <string.h>

static void check_start(GPtrArray *diagnoses, const TcManifest *manifest, const char *program)
{
    const char *detail = manifest->start_detail ? manifest->start_detail : "";
    g_autofree char *why = NULL;
    char *help = NULL;
    switch (manifest->start_failure) {
    case TC_START_NO_FILE:
        why = g_strdup(strchr(program, '/') ? "there is no such file"
                                            : "there is no such file on PATH");
        help = g_strdup("check the name, and that the program has been built");
        break;
    case TC_START_NOT_ON_PATH:
        why = g_strdup("it is in the current directory, which is not on PATH");
        help = g_strdup_printf("write ./%s", program);
        break;
    case TC_START_NOT_EXECUTABLE: {
        g_autofree char *quoted = tc_words_shell(detail[0] ? detail : program);
        why = g_strdup("it lacks execute permission");
        help = g_strdup_printf("chmod +x %s", quoted);
        break;
    }
    case TC_START_NO_INTERPRETER:
        why = g_strdup_printf("its interpreter '%s' does not exist", detail);
        help = g_strdup(g_str_has_suffix(detail, "\r")
                            ? "the script has Windows line endings; convert it with dos2unix"
                            : "install that interpreter, or correct the path to it");
        break;
    case TC_START_NO_LIBRARY:
        why = g_strdup_printf("the shared library %s was not found", detail);
        help = g_strdup("install it, or add its directory to LD_LIBRARY_PATH");
        break;
    case TC_START_DIRECTORY:
        why = g_strdup("it is a directory");
        help = g_strdup("name the executable itself");
        break;
    case TC_START_WRONG_FORMAT:
        why = g_strdup("it is not a program for this machine");
        help = g_strdup("name a linked executable that was built for this processor");
        break;
    default:
        why = g_strdup(detail);
    }
    tc_diagnose(diagnoses, "program-not-started", NULL, "cannot start '%s': %s", program, why)
        ->help = help;
}

static void check_ending(GPtrArray *diagnoses, const TcResult *result)
{
    const TcManifest *manifest = result->manifest;
    g_autofree char *program = tc_check_name_program(result);
    gboolean has_data = tc_recording_has_data(result->recording) ||
                        tc_itt_has_data(result->recording->itt) || manifest->sample_rate;
    const char *when =
        has_data || !result->recording->threads ? "" : " before any site was recorded";
    TcDiagnosis *killed = NULL;
    if (manifest->ending == TC_ENDING_NOT_STARTED) {
        check_start(diagnoses, manifest,
                    manifest->start_program    ? manifest->start_program
                    : manifest->arguments->len ? manifest->arguments->pdata[0]
                                               : program);
    } else if (manifest->ending == TC_ENDING_EXITED && manifest->status) {
        tc_diagnose(diagnoses, "program-failed", NULL, "%s exited with status %u%s", program,
                    manifest->status, when);
    } else if (manifest->ending == TC_ENDING_SIGNALLED) {
        g_autofree char *signal = tc_words_signal((int)manifest->status);
        killed = tc_diagnose(diagnoses, "program-killed", NULL, "%s was ended by %s%s", program,
                             signal, when);
    } else if (result->running) {
        tc_diagnose(diagnoses, "program-running", NULL, "%s is still running%s", program,
                    has_data ? "" : ", and has not reached a site yet");
    } else if (manifest->ending == TC_ENDING_UNKNOWN && result->has_manifest) {
        killed =
            tc_diagnose(diagnoses, "program-killed", NULL, "threadcast was killed while %s ran%s",
                        program, has_data ? "" : ", before any site was recorded");
        killed->note =
            g_strdup("it saw no end to the run, as when a batch job reaches its time limit");
        if (manifest->live_spool)
            killed->help = g_strdup_printf("the last second is only in %s on %s; to keep it, copy "
                                           "the .trace files there into the result",
                                           manifest->live_spool, manifest->host);
    }
    if (killed && !has_data && !killed->help)
        killed->help = g_strdup("let it run until it reaches a site");
}

static void check_room(GPtrArray *diagnoses, const TcResult *result)
{
    const TcManifest *manifest = result->manifest;
    guint32 flags = result->recording->flags;
    int number = (int)manifest->lost_errno;
    gboolean lost_to_disk =
        manifest->lost_threads && (number == ENOSPC || number == EDQUOT || number == EFBIG);
    g_autofree char *threads = tc_words_count(manifest->lost_threads, "thread");
    if (manifest->spool) {
        tc_diagnose(diagnoses, "disk-full", NULL,
                    "the last of the traces did not fit in the result")
            ->help = g_strdup_printf(
            "free some space, then copy the .trace files in %s on %s into the result",
            manifest->spool, manifest->host);
    } else if (lost_to_disk) {
        tc_diagnose(diagnoses, "disk-full", NULL, "there was no room to record %s: %s", threads,
                    g_strerror(number));
    } else if (flags & TRACE_DISK_FULL || manifest->disk_full) {
        tc_diagnose(diagnoses, "disk-full", NULL, "the result ran out of room, so %s",
                    flags & TRACE_UNWRITABLE ? "some sites were not recorded"
                                             : "it holds less detail")
            ->note =
            flags & TRACE_UNWRITABLE ? NULL : g_strdup("counts and total times are still exact");
    } else if (flags & TRACE_UNWRITABLE) {
        tc_diagnose(
            diagnoses, "result-not-writable", NULL,
            "the program could no longer extend its trace, so some sites were not recorded");
    }
    if (manifest->lost_threads && !lost_to_disk && number)
        tc_diagnose(diagnoses, "result-not-writable", NULL, "%s could not create a trace: %s",
                    threads, g_strerror(number));
    else if (manifest->lost_threads && !lost_to_disk)
        tc_diagnose(diagnoses, "limit-exceeded", NULL,
                    "%s went unrecorded, beyond the first %d of a process", threads,
                    TRACE_MAX_THREADS);
}

static void check_loss(GPtrArray *diagnoses, const TcResult *result, gboolean truncated)
{
    const TcLoss *loss = &result->recording->loss;
    const char *id = truncated ? "trace-truncated" : "trace-damaged";
    guint files = truncated ? loss->cut_files : loss->damaged_files;
    guint64 bytes = truncated ? loss->truncated : loss->damaged;
    for (guint i = 0; i < result->problems->len; i++) {
        const GError *problem = result->problems->pdata[i];
        if (problem->code == (truncated ? TC_ERROR_TRUNCATED : TC_ERROR_DAMAGED))
            tc_diagnose(diagnoses, id, NULL, "%s", problem->message)->note = g_strdup(
                strstr(problem->message, "manifest.xml")
                    ? "how the run ended is lost, and its length is an estimate"
                : strstr(problem->message, "names.xml") || strstr(problem->message, "code.xml")
                    ? "names and lines are looked up again where the binary is unchanged"
                : strstr(problem->message, "machine.xml")
                    ? "the built-in machine profile is used instead"
                    : "what was in it is left out of all counts and times");
    }
    if (!files)
        return;
    g_autofree char *traces = tc_words_count(files, "trace file");
    g_autofree char *lost = tc_words_count(bytes, "byte"),
                    *stored = tc_words_count(MAX(loss->stored, bytes), NULL);
    TcDiagnosis *diagnosis =
        truncated && !loss->stored
            ? tc_diagnose(diagnoses, id, NULL, "%s lost everything", traces)
            : tc_diagnose(diagnoses, id, NULL, "%s lost %s of the %s recorded%s", traces, lost,
                          stored, truncated ? " by being cut short" : " to damage");
    diagnosis->count = bytes;
    diagnosis->note = g_strdup(
        loss->totals_lost ? "names or totals were among them, so counts and times may be too low"
        : bytes ? "the totals of finished instances are intact; predictions use the task times "
                  "that remain"
                : "only unused space is missing");
}

void tc_check_run(GPtrArray *diagnoses, const TcResult *result)
{
    const GError *too_new = tc_result_problem(result, TC_ERROR_TOO_NEW);
    if (too_new) {
        tc_diagnose(diagnoses, "result-too-new", NULL,
                    "%s, and this threadcast reads up to version %d", too_new->message,
                    TRACE_VERSION);
        return;
    }
    check_ending(diagnoses, result);
    tc_check_missing_ranks(diagnoses, result);
    check_room(diagnoses, result);
    check_loss(diagnoses, result, TRUE);
    check_loss(diagnoses, result, FALSE);
}

void tc_check_unwritable(GPtrArray *diagnoses, const GError *error)
{
    gboolean full = g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_NOSPC);
    TcDiagnosis *diagnosis = full
                                 ? tc_diagnose(diagnoses, "disk-full", NULL,
                                               "there is no room for a result (%s)", error->message)
                                 : tc_diagnose(diagnoses, "result-not-writable", NULL,
                                               "cannot write a result in %s", error->message);
    diagnosis->severity = TC_ERROR_SEVERITY;
    diagnosis->note = g_strdup("the program was not started");
}
