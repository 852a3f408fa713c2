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

static void check_missing_sources(GPtrArray *diagnoses, const TcModule *module, const char *name)
{
    for (guint i = 0; i < module->sites->len; i++) {
        const TcPlace *site = module->sites->pdata[i];
        if (!site->source_missing)
            continue;
        g_autofree char *file = g_path_get_basename(site->file);
        tc_diagnose(diagnoses, "source-not-found", site,
                    "the %s that %s was built from was not found", file, name)
            ->note =
            g_strdup("its sites get no edits, and no verdict from the check of another build");
        return;
    }
}

void tc_check_debug_fault(GPtrArray *diagnoses, const char *path, guint fault)
{
    g_autofree char *name = g_path_get_basename(path);
    if (fault == TC_DEBUG_ZSTD) {
        tc_diagnose(diagnoses, "debug-info-unreadable", NULL,
                    "the debug information of %s is compressed with zstd, which this libelf "
                    "cannot expand",
                    name)
            ->help = g_strdup("link with -Wl,--compress-debug-sections=zlib instead");
    } else if (fault == TC_DEBUG_DWO_LOST) {
        TcDiagnosis *diagnosis =
            tc_diagnose(diagnoses, "debug-info-unreadable", NULL,
                        "a .dwo file of %s is missing, or is from another build", name);
        diagnosis->note =
            g_strdup("lines are known without it, but not variables or inlined functions");
        diagnosis->help = g_strdup("rebuild and keep the .dwo files, or leave out -gsplit-dwarf");
    } else if (fault != TC_DEBUG_SOUND) {
        tc_diagnose(diagnoses, "debug-info-unreadable", NULL,
                    "the debug information of %s is damaged", name);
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
    check_missing_sources(diagnoses, module, name);
    if (module->annotated)
        tc_check_debug_fault(diagnoses, module->path, module->debug_fault);
    if (!module->annotated || module->has_debug_info || module->debug_fault)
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
