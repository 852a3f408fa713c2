#include "lib/result/check_log.h"

#include "lib/base/error.h"

#define THREADCAST_TYPES_ONLY
#include "annotate/advisor-annotate.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    guint64 finished, unfinished, tasks, most_tasks;
} Tally;

/* One log, whose ids are its own. */
typedef struct {
    TcEvidence *evidence;
    TcNames *names;
    GHashTable *known[CHECK_KINDS];
    GString *text;
} Reader;

static gpointer known(const Reader *reader, enum check_kind kind, guint64 id)
{
    return g_hash_table_lookup(reader->known[kind], GSIZE_TO_POINTER(id));
}

static void learn(Reader *reader, enum check_kind kind, guint64 id, gconstpointer thing)
{
    g_hash_table_insert(reader->known[kind], GSIZE_TO_POINTER(id), (gpointer)thing);
}

static gpointer keep(const Reader *reader, gconstpointer thing, gsize size)
{
    gpointer copy = g_memdup2(thing, size);
    g_ptr_array_add(reader->evidence->owned, copy);
    return copy;
}

/* Things are equal if their first `significant` bytes are, so those must hold no padding. */
static gconstpointer intern(const Reader *reader, gconstpointer thing, gsize size,
                            gsize significant)
{
    g_autoptr(GBytes) key = g_bytes_new(thing, significant);
    gpointer found = g_hash_table_lookup(reader->evidence->interned, key);
    if (!found)
        g_hash_table_insert(reader->evidence->interned, g_steal_pointer(&key),
                            found = keep(reader, thing, size));
    return found;
}

static TcCodePlace code_at(const Reader *reader, guint64 word)
{
    return (TcCodePlace){known(reader, CHECK_MODULE, word >> CHECK_MODULE_SHIFT),
                         word & (((guint64)1 << CHECK_MODULE_SHIFT) - 1)};
}

typedef struct {
    TcCheckedModule checked;
    TcTraceModule file;
} Module;

static void free_module(gpointer data)
{
    Module *module = data;
    tc_binary_free(module->checked.binary);
    g_array_unref(module->checked.code);
    g_hash_table_unref(module->checked.stores);
    g_hash_table_unref(module->checked.places);
    g_free(module->file.path);
    g_free(module->file.build_id);
    g_free(module);
}

/* The recorder has the build ids of the annotated modules. Any other must be older than the run. */
static const Module *module_at(const Reader *reader, const char *path)
{
    Module *module = g_hash_table_lookup(reader->evidence->modules, path);
    if (module)
        return module;
    const GPtrArray *recorded = tc_names_modules(reader->names);
    const char *build_id = NULL;
    for (guint i = 0; i < recorded->len; i++)
        if (strcmp(((const TcModule *)recorded->pdata[i])->path, path) == 0)
            build_id = ((const TcModule *)recorded->pdata[i])->build_id;
    struct stat status;
    const TcSearch *search = tc_names_search(reader->names);
    gboolean is_ours =
        strstr(path, "/vgpreload_") || g_str_has_suffix(path, "/threadcast-recorder.so");
    TcBinary *binary = is_ours ? NULL : tc_search_open_binary(search, path, build_id, &status);
    if (binary && !build_id && status.st_mtime > search->built_before)
        g_clear_pointer(&binary, tc_binary_free);
    module = g_new(Module, 1);
    *module =
        (Module){{binary, g_array_new(FALSE, FALSE, sizeof(TcCodeRange)), build_id != NULL,
                  g_hash_table_new(NULL, NULL), g_hash_table_new_full(NULL, NULL, NULL, g_free)},
                 {g_strdup(path), g_strdup(build_id ? build_id
                                           : binary ? tc_binary_build_id(binary)
                                                    : "")}};
    g_hash_table_insert(reader->evidence->modules, module->file.path, module);
    return module;
}

static void free_site(gpointer data)
{
    TcCheckedSite *site = data;
    GArray *arrays[] = {site->runs,    site->hints,  site->read_after, site->pointers, site->marks,
                        site->reached, site->blocks, site->neighbours, site->unwatched};
    for (gsize i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_free(site->name);
    g_free(site);
}

char *tc_logged_site_name(const GString *text, const unsigned long *value)
{
    enum { TEXT_BYTES = CHECK_VALUES * sizeof *value };
    const char *file = text->str;
    const char *given = file + MIN((value[4] / TEXT_BYTES + 1) * TEXT_BYTES, text->len);
    gboolean is_fortran = (value[3] & threadcast_named_in_fortran) != 0;
    return value[3] == threadcast_named_by_macro || (!file[0] && !is_fortran)
               ? tc_annotation_name_from_macro(given)
               : g_utf8_make_valid(given, -1);
}

static TcCheckedSite *site_from(const Reader *reader, const unsigned long *value)
{
    const char *file = reader->text->str;
    TcCodePlace begin = code_at(reader, value[1]);
    g_autofree char *name = tc_logged_site_name(reader->text, value);
    const TcPlace *place = tc_names_place(
        reader->names,
        &(TcTracePoint){begin.module ? &((const Module *)begin.module)->file : NULL, "site_begin",
                        name, file[0] ? (char *)file : NULL, (guint)value[2], begin.address,
                        (value[3] & threadcast_tail_called) != 0});
    begin.address--; /* from where the call returns to, into the call */
    const struct {
        const TcPlace *place;
        TcCodePlace begin;
    } identity = {place, begin};
    g_autoptr(GBytes) key = g_bytes_new(&identity, sizeof identity);
    TcCheckedSite *site = g_hash_table_lookup(reader->evidence->sites_by_place, key);
    if (site)
        return site;
    site = g_new(TcCheckedSite, 1);
    g_hash_table_insert(reader->evidence->sites_by_place, g_steal_pointer(&key), site);
    *site = (TcCheckedSite){.name = tc_place_label(place),
                            .file = place->file,
                            .line = place->line,
                            .reached = g_array_new(FALSE, FALSE, sizeof(TcReached)),
                            .neighbours = g_array_new(FALSE, FALSE, sizeof(TcNeighbourWrites)),
                            .begin = begin,
                            .has_ended = TRUE,
                            .runs = g_array_new(FALSE, FALSE, sizeof(TcRun)),
                            .hints = g_array_new(FALSE, FALSE, sizeof(TcRun)),
                            .read_after = g_array_new(FALSE, FALSE, sizeof(TcRun)),
                            .unwatched = g_array_new(FALSE, FALSE, sizeof(TcRun)),
                            .blocks = g_array_new(FALSE, FALSE, sizeof(TcRun)),
                            .pointers = g_array_new(FALSE, FALSE, sizeof(TcPointer)),
                            .marks = g_array_new(FALSE, FALSE, sizeof(TcMark))};
    g_ptr_array_add(reader->evidence->sites, site);
    return site;
}

static const TcRegion *region_from(const Reader *reader, const unsigned long *value)
{
    TcRegion region = {.kind = value[1], .stack_pointer = (gint64)value[3]};
    if (region.kind == CHECK_HEAP) {
        region.allocation = known(reader, CHECK_CONTEXT, value[2]);
    } else {
        TcCodePlace code = code_at(reader, value[2]);
        region.module = code.module;
        region.function = region.kind == CHECK_STATIC ? NULL : tc_code_function(code);
    }
    return intern(reader, &region, sizeof region, offsetof(TcRegion, stack_pointer));
}

static void add_conflict(Reader *reader, const unsigned long *value)
{
    TcConflict *conflict = known(reader, CHECK_FINDING, value[0]);
    if (!conflict)
        learn(reader, CHECK_FINDING, value[0],
              conflict = keep(reader, &(TcConflict){0}, sizeof *conflict));
    *conflict = (TcConflict){
        (enum check_order)MIN(value[1], CHECK_WRITE_AFTER_WRITE),
        {known(reader, CHECK_CONTEXT, value[2]), known(reader, CHECK_CONTEXT, value[3])},
        {value[4], value[5]},
        value[6]};
}

static void add_to_site(Reader *reader, enum check_kind kind, const unsigned long *value)
{
    TcCheckedSite *site = known(reader, CHECK_SITE, value[0]);
    TcRun run = {known(reader, CHECK_REGION, value[1]), (gint64)value[2],
                 (gint64)(value[2] + value[3]), (guint)value[4],
                 known(reader, CHECK_SET, value[5])};
    TcPointer pointer = {run.region, known(reader, CHECK_REGION, value[3]), run.low,
                         (gint64)value[4]};
    TcMark mark = {(guint)value[1], code_at(reader, value[2]), code_at(reader, value[3])};
    if (!site)
        return;
    if (kind == CHECK_TALLY) {
        learn(reader, kind, value[0],
              keep(reader, &(Tally){value[1], value[2], value[3], value[4]}, sizeof(Tally)));
        site->doubts |= (guint)value[5];
    } else if (kind == CHECK_ANNOTATION) {
        g_array_append_val(site->marks, mark);
    } else if (kind == CHECK_REACHED) {
        g_array_append_val(site->reached, ((TcReached){code_at(reader, value[1]),
                                                       code_at(reader, value[3]), value[2] != 0}));
    } else if (kind == CHECK_NEIGHBOURS) {
        TcNeighbourWrites writes = {known(reader, CHECK_CONTEXT, value[1]), value[2], value[3],
                                    value[4]};
        if (writes.chain && writes.lines && writes.tasks)
            g_array_append_val(site->neighbours, writes);
    } else if (kind == CHECK_EXCHANGE) {
        site->exchange.instances += value[1];
        site->exchange.tasks += value[2];
        site->exchange.streamed += value[3];
        site->exchange.scattered += value[4];
        site->exchange.at_edge += value[5];
    } else if (kind == CHECK_POINTER) {
        if (pointer.region && pointer.target_region)
            g_array_append_val(site->pointers, pointer);
    } else if (run.region) {
        g_array_append_val(kind == CHECK_RUN         ? site->runs
                           : kind == CHECK_HINT      ? site->hints
                           : kind == CHECK_BLOCK     ? site->blocks
                           : kind == CHECK_UNWATCHED ? site->unwatched
                                                     : site->read_after,
                           run);
    }
}

static void take(Reader *reader, const struct check_record *record)
{
    const unsigned long *value = record->value;
    enum check_kind kind = record->kind;
    switch (kind) {
    case CHECK_TEXT:
        g_string_append_len(reader->text, (const char *)value, sizeof record->value);
        return;
    case CHECK_MODULE:
        learn(reader, kind, value[0], module_at(reader, reader->text->str));
        break;
    case CHECK_CONTEXT: {
        TcCallChain chain = {known(reader, kind, value[1]), code_at(reader, value[2])};
        learn(reader, kind, value[0], intern(reader, &chain, sizeof chain, sizeof chain));
        break;
    }
    case CHECK_SET: {
        gboolean is_conflict = value[2] % 2;
        TcHistory link = {known(reader, kind, value[1]),
                          is_conflict ? NULL : known(reader, CHECK_CONTEXT, value[2] / 2),
                          is_conflict ? known(reader, CHECK_FINDING, value[2] / 2) : NULL};
        learn(reader, kind, value[0], keep(reader, &link, sizeof link));
        break;
    }
    case CHECK_SITE:
        learn(reader, kind, value[0], site_from(reader, value));
        break;
    case CHECK_FINDING:
        add_conflict(reader, value);
        break;
    case CHECK_REGION:
        learn(reader, kind, value[0], region_from(reader, value));
        break;
    case CHECK_CODE: {
        TcCodePlace start = code_at(reader, value[0]);
        if (!start.module)
            break;
        ((TcCheckedModule *)start.module)->may_be_users = TRUE;
        g_array_append_val(
            start.module->code,
            ((TcCodeRange){start.address, start.address + (value[1] & G_MAXUINT16)}));
        break;
    }
    case CHECK_STORES: {
        TcCodePlace code = code_at(reader, value[0]);
        if (code.module)
            g_hash_table_insert(code.module->stores, GSIZE_TO_POINTER(code.address),
                                GSIZE_TO_POINTER(tc_code_stores(code) + value[1]));
        break;
    }
    case CHECK_START:
    case CHECK_END:
        break;
    default:
        add_to_site(reader, kind, value);
    }
    g_string_truncate(reader->text, 0);
}

static void settle_sites(const Reader *reader, gboolean ended, gboolean broken)
{
    GHashTableIter sites;
    g_hash_table_iter_init(&sites, reader->known[CHECK_SITE]);
    for (gpointer id, data; g_hash_table_iter_next(&sites, &id, &data);) {
        TcCheckedSite *site = data;
        const Tally *tally = known(reader, CHECK_TALLY, GPOINTER_TO_SIZE(id));
        site->has_ended &= ended;
        site->has_broken_log |= broken;
        if (!tally)
            continue;
        site->finished += tally->finished;
        site->unfinished += tally->unfinished;
        site->tasks += tally->tasks;
        site->most_tasks = MAX(site->most_tasks, tally->most_tasks);
    }
}

static void read_log(TcEvidence *evidence, TcNames *names, const char *path)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Reader reader = {.evidence = evidence, .names = names, .text = text};
    for (gsize i = 0; i < G_N_ELEMENTS(reader.known); i++)
        reader.known[i] = g_hash_table_new(NULL, NULL);
    FILE *file = fopen(path, "rbe");
    struct check_record record = {0};
    GError *problem = NULL;
    gboolean ended = FALSE;
    while (!problem && file && fread(&record, sizeof record, 1, file) == 1) {
        if (record.checksum != check_checksum(&record) || !record.kind ||
            record.kind >= CHECK_KINDS)
            problem = g_error_new(TC_ERROR, TC_ERROR_DAMAGED, "%s is damaged", path);
        else if (record.kind == CHECK_START && record.value[0] > CHECK_VERSION)
            problem = g_error_new(TC_ERROR, TC_ERROR_TOO_NEW, "%s has format version %lu", path,
                                  record.value[0]);
        else
            take(&reader, &record);
        ended = !problem && record.kind == CHECK_END && !record.value[0];
    }
    if (file)
        fclose(file);
    settle_sites(&reader, ended, problem != NULL);
    if (problem)
        g_ptr_array_add(evidence->problems, problem);
    for (gsize i = 0; i < G_N_ELEMENTS(reader.known); i++)
        g_hash_table_unref(reader.known[i]);
}

GPtrArray *tc_evidence_files(const char *result, const char *suffix)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(result, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(result, name, NULL));
    return paths;
}

TcEvidence *tc_evidence_read(const char *result, TcNames *names)
{
    TcEvidence *evidence = g_new(TcEvidence, 1);
    *evidence = (TcEvidence){
        .sites = g_ptr_array_new_with_free_func(free_site),
        .problems = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free),
        .modules = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_module),
        .interned =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .sites_by_place =
            g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
        .owned = g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GPtrArray) paths = tc_evidence_files(result, CHECK_LOG_SUFFIX);
    for (guint i = 0; i < paths->len; i++)
        read_log(evidence, names, paths->pdata[i]);
    for (guint i = 0; i < evidence->sites->len; i++) {
        TcCheckedSite *site = evidence->sites->pdata[i];
        tc_runs_join(site->read_after);
        tc_runs_join(site->unwatched);
    }
    return evidence;
}

void tc_evidence_free(TcEvidence *evidence)
{
    g_ptr_array_unref(evidence->sites);
    g_ptr_array_unref(evidence->problems);
    g_hash_table_unref(evidence->interned);
    g_hash_table_unref(evidence->sites_by_place);
    g_hash_table_unref(evidence->modules);
    g_ptr_array_unref(evidence->owned);
    g_free(evidence);
}
