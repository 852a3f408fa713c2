#include "lib/diagnose/diagnosis.h"

#include <string.h>

static void free_diagnosis(gpointer data)
{
    TcDiagnosis *diagnosis = data;
    g_free(diagnosis->message);
    g_free(diagnosis->note);
    g_free(diagnosis->help);
    g_free(diagnosis);
}

GPtrArray *tc_diagnoses_new(void)
{
    return g_ptr_array_new_with_free_func(free_diagnosis);
}

TcDiagnosis *tc_diagnose(GPtrArray *diagnoses, const char *id, const TcPlace *place,
                         const char *format, ...)
{
    const TcCatalogEntry *entry = tc_catalog_find(id);
    g_assert(entry);
    TcDiagnosis *diagnosis = g_new(TcDiagnosis, 1);
    va_list arguments;
    va_start(arguments, format);
    *diagnosis = (TcDiagnosis){.entry = entry,
                               .severity = entry->severity,
                               .message = g_strdup_vprintf(format, arguments),
                               .place = place};
    va_end(arguments);
    g_ptr_array_add(diagnoses, diagnosis);
    return diagnosis;
}

gboolean tc_diagnoses_have(const GPtrArray *diagnoses, const char *id)
{
    for (guint i = 0; i < diagnoses->len; i++)
        if (strcmp(((TcDiagnosis *)diagnoses->pdata[i])->entry->id, id) == 0)
            return TRUE;
    return FALSE;
}

static int gravest_first(gconstpointer first, gconstpointer second)
{
    const TcDiagnosis *a = *(TcDiagnosis *const *)first, *b = *(TcDiagnosis *const *)second;
    if (a->severity != b->severity)
        return (int)a->severity - (int)b->severity;
    if (!a->place || !b->place)
        return !!a->place - !!b->place;
    int order = g_strcmp0(a->place->file, b->place->file);
    return order ? order : (a->place->line > b->place->line) - (a->place->line < b->place->line);
}

void tc_diagnoses_rank(GPtrArray *diagnoses, gboolean has_data)
{
    /* Each of these would leave a result empty whatever was true of those after it. */
    static const char *const causes[] = {"not-collected",
                                         "result-too-new",
                                         "program-not-started",
                                         "check-limit",
                                         "trace-damaged",
                                         "trace-truncated",
                                         "result-not-writable",
                                         "disk-full",
                                         "sampling-not-permitted",
                                         "recorder-not-loaded",
                                         "annotations-compiled-out",
                                         "no-annotations",
                                         "no-itt-tasks",
                                         "collection-paused",
                                         "limit-exceeded",
                                         "program-running",
                                         "program-killed",
                                         "program-failed",
                                         "time-not-sampled",
                                         "run-too-short",
                                         "source-changed",
                                         "task-outside-site",
                                         "site-never-hit",
                                         "unmatched-end"};
    const char *cause = NULL;
    for (gsize i = 0; !has_data && !cause && i < G_N_ELEMENTS(causes); i++)
        if (tc_diagnoses_have(diagnoses, causes[i]))
            cause = causes[i];
    for (guint i = 0; cause && i < diagnoses->len; i++) {
        TcDiagnosis *diagnosis = diagnoses->pdata[i];
        if (strcmp(diagnosis->entry->id, cause) == 0)
            diagnosis->severity = TC_ERROR_SEVERITY;
    }
    g_ptr_array_sort(diagnoses, gravest_first);
}
