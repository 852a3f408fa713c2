#include "lib/diagnose/checks.h"

static void check_sources(GPtrArray *diagnoses, const TcModule *module, const char *name)
{
    g_autoptr(GHashTable) reported = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < module->sites->len; i++) {
        const TcPlace *site = module->sites->pdata[i];
        if (!site->source_changed || !site->file || !g_hash_table_add(reported, site->file))
            continue;
        g_autofree char *file = g_path_get_basename(site->file), *label = tc_place_label(site);
        tc_diagnose(diagnoses, "source-changed", site, "%s was edited after %s was built", file,
                    name)
            ->note = g_strdup_printf(
            site->source_only ? "site '%s' is in the file but not in the binary"
                              : "site '%s' is no longer on this line, which is the build's",
            label);
    }
}

void tc_check_module(GPtrArray *diagnoses, const TcModule *module)
{
    g_autofree char *name = g_path_get_basename(module->path);
    if (!module->examined) {
        tc_diagnose(diagnoses, "binary-changed", NULL, "%s is no longer the build that ran",
                    module->path)
            ->note = g_strdup("its function names, the lines of its Fortran sites and its sites "
                              "that never ran are not known");
        return;
    }
    check_sources(diagnoses, module, name);
    if (!module->annotated || module->has_debug_info)
        return;

    if (module->intel_header) {
        tc_diagnose(diagnoses, module->has_symbols ? "no-debug-info" : "binary-stripped", NULL,
                    "%s %s, so its sites have no file or line, and those that never ran cannot be "
                    "listed",
                    name, module->has_symbols ? "has no debug information" : "is stripped")
            ->note = g_strdup("times and predictions are not affected");
        return;
    }
    TcDiagnosis *diagnosis;
    if (module->has_symbols)
        diagnosis = tc_diagnose(diagnoses, "no-debug-info", NULL,
                                "%s has no debug information, so %s", name,
                                module->has_fortran ? "its Fortran sites have no file or line"
                                                    : "how it was optimised is not known");
    else
        diagnosis = tc_diagnose(diagnoses, "binary-stripped", NULL, "%s is stripped, so %s", name,
                                module->has_fortran ? "its Fortran sites have no file or line, and "
                                                      "those that never ran cannot be listed"
                                                    : "its functions have no names");
    diagnosis->note = g_strdup("times and predictions are not affected");
    diagnosis->severity = module->has_fortran ? TC_WARNING : TC_NOTE;
}
