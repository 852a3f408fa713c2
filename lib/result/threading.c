#include "lib/result/threading.h"

#include "lib/base/each.h"
#include "lib/binary/code.h"
#include "lib/model/schedule.h"
#include "lib/source/site_directive.h"

#include <string.h>

#define FILE_NAME "threading.xml"

static const TcRecordType site_type = {
    sizeof(TcSiteThreading),
    (const TcField[]){TC_FIELD(TcSiteThreading, name, TEXT),
                      TC_FIELD(TcSiteThreading, file, TEXT),
                      TC_FIELD(TcSiteThreading, line, UINT),
                      TC_FIELD(TcSiteThreading, is_serial, BOOLEAN),
                      TC_FIELD(TcSiteThreading, schedule, TEXT),
                      {0}},
    NULL};

static const TcRecordType threading_type = {
    sizeof(TcThreading),
    (const TcField[]){TC_FIELD(TcThreading, lacks_openmp, BOOLEAN),
                      TC_FIELD(TcThreading, was_busy, BOOLEAN),
                      {0}},
    (const TcRecordList[]){TC_LIST(TcThreading, sites, site_type), {0}}};

/* A library that is not annotated may have OpenMP of its own, which threads no site. */
static gboolean lacks_openmp(const TcResult *run)
{
    gboolean has_examined = FALSE;
    TC_EACH (const TcModule, module, run->recording->modules) {
        if (module->examined && !module->annotated)
            continue;
        struct stat status;
        g_autoptr(TcBinary) binary = tc_search_open_binary(tc_names_search(run->names),
                                                           module->path, module->build_id, &status);
        if (!binary || tc_binary_may_use_openmp(binary))
            return FALSE;
        has_examined = TRUE;
    }
    return has_examined;
}

/* This shows a directive that a macro hides. */
static gboolean calls_openmp(const TcPlace *site)
{
    g_auto(GStrv) callees = g_strsplit(site->callees ? site->callees : "", "\n", -1);
    for (char **name = callees; *name; name++)
        if (tc_name_is_openmp(*name) && (strstr(*name, "parallel") || strstr(*name, "fork") ||
                                         strstr(*name, "task") || strstr(*name, "loop")))
            return TRUE;
    return FALSE;
}

/* `asked` is the run's OMP_SCHEDULE. It also stands in for a chunk size that is no plain number. */
static char *schedule_used(char *written, const char *asked, const TcPlace *site)
{
    if (g_str_equal(written, "runtime") && !asked) /* each runtime has its own default */
        return g_strdup(site->built_by_gcc ? "dynamic" : "static");
    TcSchedule schedule;
    if (tc_schedule_parse(written, &schedule) || (asked && tc_schedule_parse(asked, &schedule)))
        return tc_schedule_format(schedule);
    written[strcspn(written, ",")] = 0;
    return tc_schedule_parse(written, &schedule) ? tc_schedule_format(schedule) : NULL;
}

/* A site whose tasks are in its callees may have its directives there too. */
static void read_directive(TcSiteThreading *site, const TcPlace *place, const TcResult *run,
                           GHashTable *files)
{
    g_autofree char *path = tc_search_source(tc_names_search(run->names), place->file);
    if (!g_hash_table_contains(files, path))
        g_hash_table_insert(files, g_strdup(path), tc_source_file_open(path, NULL));
    const TcSourceFile *file = g_hash_table_lookup(files, path);
    if (!file)
        return;
    TcSiteDirective directive = tc_site_directive(file, place->line, place->last_line);
    g_autofree char *written = directive.schedule;
    site->is_serial = !directive.has_threading && directive.has_tasks &&
                      (directive.has_inner_site || !calls_openmp(place));
    site->schedule = written ? schedule_used(written, run->manifest->schedule, place) : NULL;
}

static void free_file(gpointer file)
{
    if (file)
        tc_source_file_free(file);
}

TcThreading *tc_threading_examine(const TcResult *run)
{
    g_autoptr(GHashTable) files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_file);
    TcThreading *threading = tc_record_new(&threading_type);
    threading->lacks_openmp = lacks_openmp(run);
    TC_EACH (const TcSite, recorded, run->recording->sites) {
        const TcPlace *place = recorded->place;
        TcSiteThreading *site = tc_record_new(&site_type);
        site->name = g_strdup(place->name);
        site->file = g_strdup(place->file);
        site->line = place->line;
        site->is_serial = threading->lacks_openmp;
        if (!site->is_serial && place->file && place->last_line && !place->source_changed)
            read_directive(site, place, run, files);
        g_ptr_array_add(threading->sites, site);
    }
    return threading;
}

gboolean tc_threading_save(const TcThreading *threading, const char *result, GError **error)
{
    g_autoptr(xmlDoc) document = tc_document_new("threading", threading_type.fields, threading);
    tc_record_write_lists(threading, xmlDocGetRootElement(document));
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    return tc_document_save(document, path, error);
}

TcThreading *tc_threading_load(const char *result)
{
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    g_autoptr(xmlDoc) document = tc_document_load(path, "threading", TRUE, NULL);
    return document ? tc_record_read(&threading_type, xmlDocGetRootElement(document))
                    : tc_record_new(&threading_type);
}

const TcSiteThreading *tc_threading_of(const TcThreading *threading, const TcPlace *site)
{
    TC_EACH (const TcSiteThreading, known, threading->sites)
        if (known->line == site->line && g_strcmp0(known->name, site->name) == 0 &&
            g_strcmp0(known->file, site->file) == 0)
            return known;
    return NULL;
}
