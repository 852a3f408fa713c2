#include "lib/depend/verdicts.h"

#include "lib/base/error.h"
#include "lib/depend/findings.h"
#include "lib/depend/limits.h"
#include "lib/depend/merge.h"
#include "lib/depend/verdict.h"
#include "lib/result/parts.h"

#include <glib/gstdio.h>
#include <string.h>

#define FILE_NAME "verdicts.xml"

static const TcField json_field[] = {{"json", TC_FIELD_TEXT, 0}, {0}};

static json_t *find(const json_t *verdicts, const json_t *like)
{
    static const char *const identity[] = {"name", "file", "line"};
    for (gsize i = 0; i < json_array_size(verdicts); i++) {
        json_t *verdict = json_array_get(verdicts, i);
        gboolean same = TRUE;
        for (gsize k = 0; k < G_N_ELEMENTS(identity); k++)
            same &= json_equal(json_object_get(verdict, identity[k]),
                               json_object_get(like, identity[k]));
        if (same)
            return verdict;
    }
    return NULL;
}

json_t *tc_verdicts_find(const json_t *verdicts, const TcPlace *site)
{
    g_autoptr(json_t) like = tc_verdict_unchecked(site, "", "");
    return find(verdicts, like);
}

static void add(json_t *verdicts, json_t *verdict)
{
    json_t *known = find(verdicts, verdict);
    if (known)
        tc_verdict_add_copy(known, verdict);
    else
        json_array_append(verdicts, verdict);
}

static json_t *analyse(const char *result, TcNames *names, const TcManifest *manifest,
                       GPtrArray *problems)
{
    g_autoptr(TcEvidence) evidence = tc_evidence_read(result, names);
    g_autoptr(GHashTable) sources = tc_source_cache_new();
    json_t *verdicts = json_array();
    for (guint i = 0; i < evidence->sites->len; i++) {
        TcCheckedSite *site = evidence->sites->pdata[i];
        site->has_ended &= manifest->ending == TC_ENDING_EXITED;
        site->was_followed_to_end = site->has_ended && !manifest->status;
        g_autoptr(json_t) verdict = tc_verdict_of(site, sources);
        if (manifest->no_source)
            tc_findings_drop_source(json_object_get(verdict, "findings"));
        add(verdicts, verdict);
    }
    for (guint i = 0; i < evidence->problems->len; i++)
        g_ptr_array_add(problems, g_error_copy(evidence->problems->pdata[i]));
    return verdicts;
}

static json_t *load(const char *result, GError **error)
{
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    g_autoptr(xmlDoc) document = tc_document_load(path, "verdicts", TRUE, error);
    json_t *verdicts = json_array();
    if (!document)
        return verdicts;
    TC_DOCUMENT_EACH (node, xmlDocGetRootElement(document), "site") {
        g_autofree char *text = NULL;
        tc_document_read(node, json_field, &text);
        g_autoptr(json_t) verdict = text ? json_loads(text, 0, NULL) : NULL;
        if (tc_json_string(verdict, "verdict"))
            json_array_append(verdicts, verdict);
    }
    return verdicts;
}

static gboolean save(const json_t *verdicts, const char *result, GError **error)
{
    g_autoptr(xmlDoc) document = tc_document_new("verdicts", NULL, NULL);
    for (gsize i = 0; i < json_array_size(verdicts); i++) {
        char *text = json_dumps(json_array_get(verdicts, i), JSON_COMPACT | JSON_ENSURE_ASCII);
        tc_document_add(xmlDocGetRootElement(document), "site", json_field, &text);
        free(text);
    }
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    return tc_document_save(document, path, error);
}

static gboolean lacks_binary(const json_t *verdict)
{
    return g_strcmp0(tc_json_string(verdict, "cause"), "binary-changed") == 0;
}

/* What was stored stands in for a site whose binary has since been replaced. */
static json_t *newest(const char *result, TcNames *names, const TcManifest *manifest,
                      GPtrArray *problems)
{
    g_autoptr(GPtrArray) logs = tc_evidence_files(result, CHECK_LOG_SUFFIX);
    g_autoptr(GError) error = NULL;
    g_autoptr(json_t) stored = load(result, &error);
    if (!logs->len) {
        if (error && (manifest->has_verdicts || error->domain == TC_ERROR))
            g_ptr_array_add(
                problems, g_error_new_literal(
                              TC_ERROR, error->domain == TC_ERROR ? error->code : TC_ERROR_DAMAGED,
                              error->message));
        return g_steal_pointer(&stored);
    }
    json_t *verdicts = analyse(result, names, manifest, problems);
    for (gsize i = 0; i < json_array_size(verdicts); i++) {
        json_t *verdict = json_array_get(verdicts, i), *earlier = find(stored, verdict);
        if (earlier && lacks_binary(verdict))
            json_array_set(verdicts, i, earlier);
    }
    return verdicts;
}

json_t *tc_verdicts_update(const char *result, TcNames *names, const TcManifest *manifest,
                           GError **error)
{
    g_autoptr(GPtrArray) logs = tc_evidence_files(result, CHECK_LOG_SUFFIX);
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    g_autoptr(json_t) verdicts = logs->len ? newest(result, names, manifest, problems) : NULL;
    if (!verdicts || !save(verdicts, result, error))
        return NULL;
    gboolean is_final = manifest->ending != TC_ENDING_UNKNOWN && !problems->len;
    for (gsize i = 0; i < json_array_size(verdicts); i++)
        is_final &= !lacks_binary(json_array_get(verdicts, i));
    for (guint i = 0; is_final && i < logs->len; i++)
        g_unlink(logs->pdata[i]);
    if (is_final)
        tc_check_remove_empty_messages(result);
    return g_steal_pointer(&verdicts);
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

static json_t *of_all_parts(TcResult *result)
{
    if (!result->parts)
        return newest(result->path, result->names, result->manifest, result->problems);
    json_t *verdicts = json_array();
    for (guint i = 0; i < result->parts->len; i++) {
        g_autofree char *path =
            tc_part_path(result->path, g_array_index(result->parts, TcPart, i).rank);
        g_autoptr(json_t) own = newest(path, result->names, result->manifest, result->problems);
        for (gsize k = 0; k < json_array_size(own); k++)
            add(verdicts, json_array_get(own, k));
    }
    return verdicts;
}

/* Format 1 first sampled instances by default, and did not mark the verdicts of such a check. */
json_t *tc_verdicts_of(TcResult *result)
{
    json_t *verdicts = of_all_parts(result);
    gboolean met_limit = tc_check_limit_reached(result) != TC_LIMIT_NONE;
    gboolean is_cut_short = met_limit || result->manifest->ending != TC_ENDING_EXITED;
    for (guint i = 0; i < result->recording->sites->len; i++) {
        const TcSite *site = result->recording->sites->pdata[i];
        json_t *verdict = tc_verdicts_find(verdicts, site->place);
        if (!verdict || tc_verdict_is(verdict, "dependent") ||
            tc_verdict_is(verdict, "not-checked"))
            continue;
        if (is_cut_short || site->instances > tc_json_count(verdict, "checked_instances"))
            tc_verdict_withhold(verdict, "partly-checked",
                                is_cut_short ? TC_REASON_CUT_SHORT : TC_REASON_SAMPLED);
    }
    return verdicts;
}
