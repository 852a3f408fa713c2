#include "lib/diagnose/checks.h"

#include "lib/error.h"

#include <signal.h>
#include <string.h>

static void explain_illegal_instruction(GPtrArray *diagnoses)
{
    for (guint i = 0; i < diagnoses->len; i++) {
        TcDiagnosis *diagnosis = diagnoses->pdata[i];
        if (strcmp(diagnosis->entry->id, "program-killed") != 0)
            continue;
        g_free(diagnosis->help);
        diagnosis->help =
            g_strdup("Valgrind cannot run AVX-512; build with just -O0 -g, without -march");
    }
}

GPtrArray *tc_check_dependencies(const TcResult *result)
{
    GPtrArray *diagnoses = tc_diagnoses_new();
    const TcManifest *manifest = result->manifest;
    tc_check_run(diagnoses, result);
    if (manifest->ending == TC_ENDING_SIGNALLED && manifest->status == SIGILL)
        explain_illegal_instruction(diagnoses);
    if (tc_result_problem(result, TC_ERROR_TOO_NEW) || manifest->ending == TC_ENDING_NOT_STARTED)
        return diagnoses;
    tc_check_absences(diagnoses, result);
    tc_check_pauses(diagnoses, result->recording);
    for (guint i = 0; i < result->recording->modules->len; i++) {
        const TcModule *module = result->recording->modules->pdata[i];
        if (module->examined && module->has_debug_info)
            tc_check_module(diagnoses, module);
    }
    return diagnoses;
}

/* How a binary was built is one cause, however many sites it has. */
void tc_check_unchecked_site(GPtrArray *diagnoses, const TcPlace *site, const char *cause,
                             const char *reason)
{
    const char *id = tc_catalog_find(cause) ? cause : "site-not-checked";
    for (guint i = 0; strcmp(id, "site-not-checked") != 0 && i < diagnoses->len; i++) {
        TcDiagnosis *said = diagnoses->pdata[i];
        if (strcmp(said->entry->id, id) == 0 && said->place &&
            said->place->module == site->module) {
            g_free(said->note);
            said->note = g_strdup_printf("the same holds for %u more", (guint)said->count++);
            return;
        }
    }
    g_autofree char *label = tc_place_label(site);
    TcDiagnosis *diagnosis = tc_diagnose(diagnoses, id, site, "site '%s' is not checked: %s", label,
                                         reason ? reason : "");
    diagnosis->count = 1;
    if (strcmp(id, "no-debug-info") == 0)
        diagnosis->help = g_strdup("rebuild with -O0 -g");
}
