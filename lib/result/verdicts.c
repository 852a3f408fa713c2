#include "lib/result/verdicts.h"

#include "lib/base/error.h"
#include "lib/binary/compilations.h"
#include "lib/depend/judge.h"
#include "lib/result/check_limits.h"
#include "lib/result/check_log.h"
#include "lib/result/format_1_verdict.h"
#include "lib/result/parts.h"
#include "lib/source/compile_flags.h"

#include <glib/gstdio.h>

#define FILE_NAME "verdicts.xml"

/* Whether stored verdicts are of all that the logs have. */
typedef struct {
    gboolean is_final;
} Basis;

static const TcField basis_fields[] = {TC_FIELD(Basis, is_final, BOOLEAN), {0}},
                     format_1_fields[] = {{"json", TC_FIELD_TEXT, 0}, {0}};

TcVerdict *tc_verdict_at(TcVerdictIndex *index, const TcPlace *site)
{
    g_autofree char *label = tc_place_label(site);
    return tc_verdict_index_find(index, label, site->file, site->line);
}

static const char *find_definition(const char *symbol, gpointer binaries)
{
    const char *file = NULL;
    TC_EACH (TcBinary, binary, (GPtrArray *)binaries)
        file = file ? file : tc_binary_defining_file(binary, symbol);
    return file;
}

/* The system's libraries may have debug information too, but no source. */
static TcProgram *program_of(const TcEvidence *evidence, const TcManifest *manifest,
                             GPtrArray *binaries)
{
    GPtrArray *compilations = g_ptr_array_new_with_free_func((GDestroyNotify)tc_compilation_free);
    GHashTableIter modules;
    g_hash_table_iter_init(&modules, evidence->modules);
    for (gpointer data; g_hash_table_iter_next(&modules, NULL, &data);) {
        const TcCheckedModule *module = data;
        if (!module->binary || !module->may_be_users)
            continue;
        g_ptr_array_add(binaries, module->binary);
        g_ptr_array_extend_and_steal(compilations, tc_binary_compilations(module->binary));
    }
    tc_compilations_apply_flags(compilations, manifest->compile_flags,
                                (const char *const[]){manifest->directory, NULL}, NULL);
    return tc_program_new(compilations, find_definition, binaries);
}

static TcCheck *analyse(const char *result, TcNames *names, const TcManifest *manifest,
                        GPtrArray *problems)
{
    g_autoptr(TcEvidence) evidence = tc_evidence_read(result, names);
    g_autoptr(GPtrArray) binaries = g_ptr_array_new();
    g_autoptr(TcProgram) program = program_of(evidence, manifest, binaries);
    TC_EACH (TcCheckedSite, site, evidence->sites)
        site->has_ended &= manifest->ending == TC_ENDING_EXITED;
    TC_EACH (const GError, problem, evidence->problems)
        g_ptr_array_add(problems, g_error_copy(problem));
    return tc_judge(evidence->sites, program, manifest->no_source);
}

static TcCheck *load(const char *result, Basis *basis, GError **error)
{
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    g_autoptr(xmlDoc) document = tc_document_load(path, "verdicts", TRUE, error);
    if (!document)
        return tc_record_new(&tc_check_type);
    TcCheck *check = tc_record_read(&tc_check_type, xmlDocGetRootElement(document));
    tc_document_read(xmlDocGetRootElement(document), basis_fields, basis);
    TC_DOCUMENT_EACH (node, xmlDocGetRootElement(document), "site") {
        g_autofree char *json = NULL;
        tc_document_read(node, format_1_fields, &json);
        TcVerdict *verdict = tc_format_1_verdict(json);
        basis->is_final = TRUE; /* its logs do not say which lines ran */
        if (verdict)
            g_ptr_array_add(check->verdicts, verdict);
    }
    return check;
}

static gboolean save(const TcCheck *check, const char *result, Basis basis)
{
    g_autoptr(xmlDoc) document = tc_document_new("verdicts", basis_fields, &basis);
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    tc_record_write_lists(check, xmlDocGetRootElement(document));
    return tc_document_save(document, path, NULL);
}

static gboolean lacks_binary(const TcCheck *check)
{
    TC_EACH (const TcVerdict, verdict, check->verdicts)
        if (verdict->doubt == TC_DOUBT_BINARY_CHANGED)
            return TRUE;
    return FALSE;
}

/* What was stored stands in for a site whose binary has since been replaced. */
static TcCheck *analyse_again(const char *result, TcNames *names, const TcManifest *manifest,
                              const TcCheck *stored, GPtrArray *problems)
{
    TcCheck *check = analyse(result, names, manifest, problems);
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(stored);
    for (guint i = 0; i < check->verdicts->len; i++) {
        TcVerdict *verdict = check->verdicts->pdata[i],
                  *earlier =
                      tc_verdict_index_find(index, verdict->name, verdict->file, verdict->line);
        if (!earlier || verdict->doubt != TC_DOUBT_BINARY_CHANGED)
            continue;
        check->verdicts->pdata[i] = tc_record_copy(earlier);
        tc_record_free(verdict);
    }
    return check;
}

TcCheck *tc_verdicts_update(const char *result, TcNames *names, const TcManifest *manifest)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    Basis basis;
    g_autoptr(TcCheck) stored = load(result, &basis, NULL);
    g_autoptr(TcCheck) check = analyse_again(result, names, manifest, stored, problems);
    basis.is_final =
        manifest->ending != TC_ENDING_UNKNOWN && !problems->len && !lacks_binary(check);
    if (manifest->ending != TC_ENDING_UNKNOWN)
        tc_check_remove_empty_messages(result);
    return save(check, result, basis) ? g_steal_pointer(&check) : NULL;
}

guint64 tc_verdicts_log_bytes(const char *result)
{
    g_autoptr(GPtrArray) logs = tc_evidence_files(result, CHECK_LOG_SUFFIX);
    guint64 bytes = 0;
    for (guint i = 0; i < logs->len; i++) {
        GStatBuf status;
        bytes += g_stat(logs->pdata[i], &status) == 0 ? (guint64)status.st_size : 0;
    }
    return bytes;
}

static TcCheck *newest(const char *path, TcResult *result)
{
    Basis basis = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(TcCheck) stored = load(path, &basis, &error);
    if (error && (error->domain == TC_ERROR ||
                  (result->manifest->has_verdicts && !tc_verdicts_log_bytes(path))))
        g_ptr_array_add(result->problems,
                        g_error_new_literal(
                            TC_ERROR, error->domain == TC_ERROR ? error->code : TC_ERROR_DAMAGED,
                            error->message));
    if (basis.is_final || !tc_verdicts_log_bytes(path))
        return g_steal_pointer(&stored);
    return analyse_again(path, result->names, result->manifest, stored, result->problems);
}

static void add_sites_around(TcVerdict *verdict, const TcSite *site)
{
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    TC_EACH (const TcContext, context, site->contexts)
        for (const TcContext *outer = context->parent; outer; outer = outer->parent) {
            const TcPlace *place = outer->site->place;
            g_autofree char *label = outer->site != site && g_hash_table_add(listed, outer->site)
                                         ? tc_place_label(place)
                                         : NULL;
            if (label)
                g_ptr_array_add(verdict->inside, tc_mention_new(label, place->file, place->line));
        }
}

/* The recorder counts every instance, so it shows too where format 1 took only a sample. */
static void hold_against_recording(TcCheck *check, const TcResult *result)
{
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(check);
    TcCheckLimit limit = tc_check_limit_reached(result);
    TcDoubt of_run = limit >= TC_LIMIT_FIRST_BLIND_SPOT                      ? TC_DOUBT_BLIND_SPOT
                     : limit || result->manifest->ending != TC_ENDING_EXITED ? TC_DOUBT_CUT_SHORT
                                                                             : TC_DOUBT_NONE;
    TC_EACH (const TcSite, site, result->recording->sites) {
        TcVerdict *verdict = tc_verdict_at(index, site->place);
        if (verdict)
            add_sites_around(verdict, site);
        if (verdict && !verdict->doubt && (of_run || site->instances > verdict->instances))
            verdict->doubt = of_run ? of_run : TC_DOUBT_SAMPLED;
    }
}

TcCheck *tc_verdicts_of(TcResult *result)
{
    TcCheck *check = result->parts ? tc_record_new(&tc_check_type) : newest(result->path, result);
    g_autoptr(TcVerdictIndex) index = tc_verdict_index_new(check);
    for (guint i = 0; result->parts && i < result->parts->len; i++) {
        g_autofree char *path =
            tc_part_path(result->path, g_array_index(result->parts, TcPart, i).rank);
        g_autoptr(TcCheck) own = newest(path, result);
        TC_EACH (const TcVerdict, verdict, own->verdicts)
            tc_check_add(check, index, verdict, TRUE);
        tc_check_add_sources(check, own);
    }
    hold_against_recording(check, result);
    return check;
}
