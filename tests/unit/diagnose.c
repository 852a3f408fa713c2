#include "lib/diagnose/checks.h"

#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>

static const TcCodeModule sound = {
    .path = "/home/user/app", .examined = TRUE, .has_symbols = TRUE, .has_debug_info = TRUE};

/* The diagnoses of a survey at 1,000 samples a second, all in one function of `module`. */
static GPtrArray *diagnose_survey(const TcCodeModule *module, guint count, TcEnding ending,
                                  guint status)
{
    g_autoptr(TcManifest) manifest = tc_manifest_new();
    g_autoptr(TcSamples) samples = tc_samples_new();
    g_autoptr(GPtrArray) problems = g_ptr_array_new();
    g_ptr_array_add(manifest->arguments, g_strdup("./app"));
    manifest->sample_rate = 1000;
    manifest->ending = ending;
    manifest->status = status;
    const TcSampledCode code = {.module = module, .function = "main"};
    guint node = tc_samples_child(samples, tc_samples_root(samples, (TcCallRoot){0}), &code);
    tc_call_node(samples, node)->self = samples->seconds = count / 1000.0;
    samples->count = count;
    tc_samples_add_up(samples);
    TcResult result = {.manifest = manifest,
                       .has_manifest = TRUE,
                       .recording = tc_recording_new(),
                       .samples = samples,
                       .problems = problems,
                       .seconds = samples->seconds};
    GPtrArray *diagnoses = tc_check_survey(&result);
    tc_recording_free(result.recording);
    return diagnoses;
}

/* Takes `diagnoses`. In `expected` an error has a "!" after its id. */
static void expect_ids(GPtrArray *diagnoses, const char *expected)
{
    g_autoptr(GString) ids = g_string_new(NULL);
    for (guint i = 0; i < diagnoses->len; i++) {
        const TcDiagnosis *diagnosis = diagnoses->pdata[i];
        g_string_append_printf(ids, "%s%s%s", i ? " " : "", diagnosis->entry->id,
                               diagnosis->severity == TC_ERROR_SEVERITY ? "!" : "");
    }
    cr_expect_str_eq(ids->str, expected, "'%s' is not '%s'", ids->str, expected);
    g_ptr_array_unref(diagnoses);
}

Test(diagnose, a_short_survey_is_an_error_only_if_it_says_nothing)
{
    expect_ids(diagnose_survey(&sound, 100, TC_ENDING_EXITED, 0), "");
    expect_ids(diagnose_survey(&sound, 20, TC_ENDING_EXITED, 0), "run-too-short");
    expect_ids(diagnose_survey(&sound, 19, TC_ENDING_EXITED, 0), "run-too-short!");
}

Test(diagnose, an_empty_result_has_one_cause)
{
    expect_ids(diagnose_survey(&sound, 3, TC_ENDING_EXITED, 2), "program-failed! run-too-short");
    expect_ids(diagnose_survey(&sound, 3, TC_ENDING_SIGNALLED, SIGSEGV),
               "program-killed! run-too-short");
    expect_ids(diagnose_survey(&sound, 0, TC_ENDING_NOT_STARTED, 0), "program-not-started!");
    expect_ids(diagnose_survey(&sound, 500, TC_ENDING_EXITED, 2), "program-failed");
}

Test(diagnose, a_crash_names_the_program_and_the_signal)
{
    g_autoptr(GPtrArray) diagnoses = diagnose_survey(&sound, 500, TC_ENDING_SIGNALLED, SIGSEGV);
    cr_assert_eq(diagnoses->len, 1);
    cr_expect(strstr(((TcDiagnosis *)diagnoses->pdata[0])->message, "./app was ended by SIGSEGV"));
}

Test(diagnose, it_names_what_the_users_binary_lacks)
{
    TcCodeModule module = sound;
    module.has_debug_info = FALSE;
    expect_ids(diagnose_survey(&module, 500, TC_ENDING_EXITED, 0), "no-debug-info");
    module.has_symbols = FALSE;
    expect_ids(diagnose_survey(&module, 500, TC_ENDING_EXITED, 0), "binary-stripped");
    module.examined = FALSE;
    expect_ids(diagnose_survey(&module, 500, TC_ENDING_EXITED, 0), "binary-changed");
    module.path = "/usr/lib/libm.so.6";
    expect_ids(diagnose_survey(&module, 500, TC_ENDING_EXITED, 0), "");
}

Test(diagnose, those_of_one_severity_go_in_source_order)
{
    const TcPlace places[] = {
        {.file = "b.c", .line = 1}, {.file = "a.c", .line = 10}, {.file = "a.c", .line = 9}};
    g_autoptr(GPtrArray) diagnoses = tc_diagnoses_new();
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++)
        tc_diagnose(diagnoses, "site-never-hit", &places[i], "it never ran");
    tc_diagnoses_rank(diagnoses, TRUE);
    for (guint i = 0; i < diagnoses->len; i++)
        cr_expect_eq(((TcDiagnosis *)diagnoses->pdata[i])->place, &places[2 - i]);
}
