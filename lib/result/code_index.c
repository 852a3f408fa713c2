#include "lib/result/code_index.h"

#include "lib/binary/code.h"
#include "lib/binary/loop_sources.h"
#include "lib/binary/reach.h"
#include "lib/source/loop_advice.h"
#include "lib/survey/mpi.h"

#include <glib/gstdio.h>
#include <string.h>

#define FILE_NAME "code.xml"

typedef struct {
    TcCodeModule module;
    gboolean opened, has_openmp;
    TcBinary *binary, *rebuilt; /* the second is for its source alone */
    time_t built;
    GHashTable *codes, *chains; /* by identity, and by address */
} Entry;

struct TcCodeIndex {
    const TcSearch *search;
    GHashTable *entries;
    GPtrArray *codes;
    gboolean changed, defers_sources;
};

static const TcField module_fields[] = {TC_FIELD(TcCodeModule, path, TEXT),
                                        TC_FIELD(TcCodeModule, build_id, TEXT),
                                        TC_FIELD(TcCodeModule, has_symbols, BOOLEAN),
                                        TC_FIELD(TcCodeModule, has_debug_info, BOOLEAN),
                                        TC_FIELD(TcCodeModule, is_unannotated, BOOLEAN),
                                        TC_FIELD(TcCodeModule, is_compiled_out, BOOLEAN),
                                        TC_FIELD(TcCodeModule, debug_fault, UINT),
                                        TC_FIELD(TcCodeModule, awaits_sources, BOOLEAN),
                                        {0}};

static const TcField code_fields[] = {TC_FIELD(TcSampledCode, number, UINT),
                                      TC_FIELD(TcSampledCode, is_loop, BOOLEAN),
                                      TC_FIELD(TcSampledCode, inlined, BOOLEAN),
                                      TC_FIELD(TcSampledCode, polls_mpi, BOOLEAN),
                                      TC_FIELD(TcSampledCode, function, TEXT),
                                      TC_FIELD(TcSampledCode, file, TEXT),
                                      TC_FIELD(TcSampledCode, line, UINT),
                                      TC_FIELD(TcSampledCode, low, UINT64),
                                      TC_FIELD(TcSampledCode, high, UINT64),
                                      TC_FIELD(TcSampledCode, site_begin, TEXT),
                                      TC_FIELD(TcSampledCode, task, TEXT),
                                      TC_FIELD(TcSampledCode, site_end, TEXT),
                                      TC_FIELD(TcSampledCode, changes, TEXT),
                                      TC_FIELD(TcSampledCode, begin_before, UINT),
                                      TC_FIELD(TcSampledCode, task_after, UINT),
                                      TC_FIELD(TcSampledCode, end_after, UINT),
                                      TC_FIELD(TcSampledCode, id.file, TEXT),
                                      TC_FIELD(TcSampledCode, id.routine, TEXT),
                                      TC_FIELD(TcSampledCode, id.ordinal, UINT),
                                      TC_FIELD(TcSampledCode, traits.nature, UINT),
                                      TC_FIELD(TcSampledCode, traits.sweeps, BOOLEAN),
                                      TC_FIELD(TcSampledCode, traits.is_site, BOOLEAN),
                                      TC_FIELD(TcSampledCode, traits.is_markable, BOOLEAN),
                                      TC_FIELD(TcSampledCode, site, TEXT),
                                      TC_FIELD(TcSampledCode, digest, TEXT),
                                      TC_FIELD(TcSampledCode, around_number, UINT),
                                      {0}};

typedef struct {
    guint64 address;
    char *codes; /* their numbers */
    char *file;
    guint line;
} StoredChain;

static const TcField chain_fields[] = {TC_FIELD(StoredChain, address, UINT64),
                                       TC_FIELD(StoredChain, codes, TEXT),
                                       TC_FIELD(StoredChain, file, TEXT),
                                       TC_FIELD(StoredChain, line, UINT),
                                       {0}};

static void free_code(gpointer code)
{
    tc_fields_clear(code_fields, code);
    g_free(code);
}

static void free_place(gpointer data)
{
    TcCodeAt *place = data;
    g_ptr_array_unref(place->chain);
    g_free(place->file);
    g_free(place);
}

static void free_entry(gpointer data)
{
    Entry *entry = data;
    tc_fields_clear(module_fields, &entry->module);
    g_clear_pointer(&entry->binary, tc_binary_free);
    g_clear_pointer(&entry->rebuilt, tc_binary_free);
    g_hash_table_unref(entry->codes);
    g_hash_table_unref(entry->chains);
    g_free(entry);
}

TcCodeIndex *tc_code_index_new(const TcSearch *search)
{
    TcCodeIndex *index = g_new(TcCodeIndex, 1);
    *index =
        (TcCodeIndex){.search = search,
                      .entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_entry),
                      .codes = g_ptr_array_new_with_free_func(free_code)};
    return index;
}

void tc_code_index_free(TcCodeIndex *index)
{
    g_hash_table_unref(index->entries);
    g_ptr_array_unref(index->codes);
    g_free(index);
}

static Entry *entry_for(TcCodeIndex *index, const char *path, const char *build_id)
{
    g_autofree char *key = g_strconcat(build_id, " ", path, NULL);
    Entry *entry = g_hash_table_lookup(index->entries, key);
    if (!entry) {
        entry = g_new(Entry, 1);
        *entry = (Entry){.module = {.path = g_strdup(path), .build_id = g_strdup(build_id)},
                         .codes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         .chains = g_hash_table_new_full(NULL, NULL, NULL, free_place)};
        g_hash_table_insert(index->entries, g_steal_pointer(&key), entry);
    }
    return entry;
}

static void settle_sources(const TcCodeIndex *index, Entry *entry)
{
    entry->module.awaits_sources = index->defers_sources && entry->module.has_debug_info;
    if (index->defers_sources)
        return;
    tc_binary_use_loop_sources(entry->binary);
    if (tc_code_module_is_system(&entry->module))
        return;
    entry->has_openmp = tc_binary_may_use_openmp(entry->binary);
    g_auto(TcMarks) marks = tc_binary_marks(entry->binary);
    entry->module.is_unannotated =
        !marks.annotations->len && !marks.class_calls && !marks.intel_header;
    entry->module.is_compiled_out = marks.compiled_out;
}

void tc_code_index_defer_sources(TcCodeIndex *index, gboolean defers)
{
    index->defers_sources = defers;
    GHashTableIter all;
    g_hash_table_iter_init(&all, index->entries);
    for (gpointer data; !defers && g_hash_table_iter_next(&all, NULL, &data);) {
        Entry *entry = data;
        if (!entry->binary || !entry->module.awaits_sources)
            continue;
        g_hash_table_remove_all(entry->chains);
        g_hash_table_remove_all(entry->codes);
        settle_sources(index, entry);
    }
}

static void open_binary(const TcCodeIndex *index, Entry *entry)
{
    struct stat status;
    if (entry->opened++ ||
        !(entry->binary = tc_search_open_binary(index->search, entry->module.path,
                                                entry->module.build_id, &status)))
        return;
    entry->built = status.st_mtime;
    entry->module.examined = TRUE;
    entry->module.has_symbols = tc_binary_has_symbols(entry->binary);
    entry->module.has_debug_info = tc_binary_has_debug_info(entry->binary);
    entry->module.debug_fault = tc_binary_debug_fault(entry->binary);
    settle_sources(index, entry);
}

/* Takes `code`. All copies of one source function or loop are one. */
static TcSampledCode *intern(TcCodeIndex *index, Entry *entry, TcSampledCode *code)
{
    gboolean by_address = code->is_loop ? !code->file : !code->function;
    g_autofree char *identity =
        g_strdup_printf("%d %u %" G_GUINT64_FORMAT " %s %s",
                        code->is_loop + (code->traits.nature == TC_NATURE_ALGORITHM),
                        code->is_loop ? code->line : 0, by_address ? code->low : 0,
                        code->function ? code->function : "", code->file ? code->file : "");
    TcSampledCode *known = g_hash_table_lookup(entry->codes, identity);
    if (known) {
        free_code(code);
        return known;
    }
    code->module = &entry->module;
    code->number = index->codes->len;
    g_ptr_array_add(index->codes, code);
    g_hash_table_insert(entry->codes, g_steal_pointer(&identity), code);
    return code;
}

static void advise(const TcCodeIndex *index, const Entry *entry, TcSampledCode *loop,
                   const TcLoopLines *lines, TcLanguage language)
{
    g_autofree char *path = tc_search_source(index->search, loop->file),
                    *name = tc_site_name(loop->id.routine ? loop->id.routine : loop->function,
                                         loop->line);
    g_autoptr(TcLoopAdvice) advice = tc_loop_advice_new(lines, language, loop->line, name);
    if (!advice)
        return;
    loop->site_begin = g_steal_pointer(&advice->site_begin);
    loop->task = g_steal_pointer(&advice->task);
    loop->site_end = g_steal_pointer(&advice->site_end);
    GStatBuf status;
    if (g_stat(path, &status) == 0 && status.st_mtime > entry->built) {
        loop->changes = g_strdup(
            "The file was edited after the build, so the loop may be on another line now.");
        return;
    }
    loop->changes =
        advice->changes && advice->changes[0] ? g_strjoinv("\n", advice->changes) : NULL;
    loop->begin_before = advice->begin_before;
    loop->task_after = advice->task_after;
    loop->end_after = advice->end_after;
}

/* An outer loop starts on an earlier line, so no chain of them is a cycle. */
static void set_around(TcSampledCode *loop, const TcSampledCode *around)
{
    loop->around = around && around->line < loop->line ? around : NULL;
    loop->around_number = loop->around ? around->number + 1 : 0;
}

static void describe_loop(TcCodeIndex *index, Entry *entry, TcSampledCode *loop,
                          const TcScope *scope);

/* The optimiser may have left no machine loop of it. */
static void add_loop_around(TcCodeIndex *index, Entry *entry, TcSampledCode *loop,
                            const TcNode *node, const TcScope *scope)
{
    const TcNode *outer = tc_loop_around(node);
    if (!outer || outer->extent.text != node->extent.text)
        return;
    guint known = index->codes->len;
    TcSampledCode *around = g_new(TcSampledCode, 1);
    *around = (TcSampledCode){.is_loop = TRUE,
                              .function = g_strdup(loop->function),
                              .file = g_strdup(loop->file),
                              .line = tc_extent_first_line(outer->extent)};
    set_around(loop, around = intern(index, entry, around));
    if (around->number == known)
        describe_loop(index, entry, around, scope);
}

static void describe_loop(TcCodeIndex *index, Entry *entry, TcSampledCode *loop,
                          const TcScope *scope)
{
    const TcLoopLines *lines =
        scope->algorithm ? NULL : tc_binary_loop_lines(entry->binary, loop->file);
    const TcSourceLoop *found = lines ? tc_loop_lines_at(lines, loop->line) : NULL;
    if (lines)
        loop->traits =
            tc_loop_traits(tc_binary_program(entry->binary), lines, loop->line, entry->has_openmp);
    else if (!index->defers_sources && !tc_binary_is_users_file(entry->binary, loop->file))
        loop->traits.nature = TC_NATURE_LIBRARY;
    if (found) {
        loop->id = tc_loop_id(found->routine, found->node);
        loop->site = g_strdup(tc_loop_site(found->node));
        loop->digest = tc_source_text_digest(tc_loop_lines_text(lines));
        add_loop_around(index, entry, loop, found->node, scope);
    }
    advise(index, entry, loop, lines, scope->language);
    if (scope->algorithm && !loop->changes)
        loop->changes = g_strdup_printf("The loop is inside %s, which has no place for a task: "
                                        "rewrite the call on line %u as a `for`.",
                                        scope->algorithm, loop->line);
    loop->traits.sweeps |= scope->algorithm != NULL;
}

static const TcCodeAt *code_at(gpointer data, const TcTraceModule *module, guint64 address)
{
    TcCodeIndex *index = data;
    Entry *entry =
        entry_for(index, module ? module->path : "[unknown]", module ? module->build_id : "");
    TcCodeAt *place = g_hash_table_lookup(entry->chains, GSIZE_TO_POINTER(address));
    if (place)
        return place;
    open_binary(index, entry);
    GPtrArray *chain = g_ptr_array_new();
    g_auto(TcLocation) location = entry->binary && !tc_code_module_is_system(&entry->module)
                                      ? tc_binary_locate(entry->binary, address)
                                      : (TcLocation){0};
    place = g_new(TcCodeAt, 1);
    *place = (TcCodeAt){chain, g_steal_pointer(&location.file), location.line};
    g_hash_table_insert(entry->chains, GSIZE_TO_POINTER(address), place);
    g_autoptr(GArray) scopes = entry->binary ? tc_binary_scopes(entry->binary, address) : NULL;
    for (guint i = 0; scopes && i < scopes->len; i++) {
        const TcScope *scope = &g_array_index(scopes, TcScope, i);
        if (scope->is_loop && tc_code_module_is_system(&entry->module))
            continue;
        guint known = index->codes->len;
        TcSampledCode *code = g_new(TcSampledCode, 1);
        *code = (TcSampledCode){.is_loop = scope->is_loop,
                                .inlined = scope->inlined,
                                .function = g_strdup(scope->function),
                                .file = g_strdup(scope->file),
                                .line = scope->line,
                                .low = scope->low,
                                .high = scope->high,
                                .traits.nature =
                                    scope->algorithm ? TC_NATURE_ALGORITHM : TC_NATURE_UNKNOWN};
        g_ptr_array_add(chain, code = intern(index, entry, code));
        if (code->number == known && code->is_loop && code->file)
            describe_loop(index, entry, code, scope);
    }
    if (!chain->len)
        g_ptr_array_add(chain, intern(index, entry, g_new0(TcSampledCode, 1)));
    index->changed |= entry->binary != NULL;
    return place;
}

static void find_polling_loops(TcCodeIndex *index, const TcSamples *samples)
{
    enum { WRAPPERS = 2 }; /* between a loop and its poll */
    g_autoptr(GHashTable) loops = tc_mpi_waiting_loops(samples);
    GHashTableIter all;
    g_hash_table_iter_init(&all, loops);
    for (gpointer data; g_hash_table_iter_next(&all, &data, NULL);) {
        TcSampledCode *loop = data;
        TcBinary *binary = entry_for(index, loop->module->path, loop->module->build_id)->binary;
        if (binary && !loop->polls_mpi &&
            tc_binary_reaches(binary, loop->low, loop->high, WRAPPERS, tc_mpi_is_poll))
            index->changed = loop->polls_mpi = TRUE;
    }
}

void tc_code_index_resolve(TcCodeIndex *index, const TcTraceImage *image, TcSamples *samples)
{
    tc_samples_add(samples, image, code_at, index);
    find_polling_loops(index, samples);
}

TcProgram *tc_code_index_program(TcCodeIndex *index, const TcCodeModule *module)
{
    struct stat status;
    Entry *entry = entry_for(index, module->path, module->build_id);
    if (!entry->rebuilt)
        entry->rebuilt = tc_search_open_binary(index->search, module->path, NULL, &status);
    return entry->rebuilt ? tc_binary_program(entry->rebuilt) : NULL;
}

static void describe_entry(xmlNode *root, const Entry *entry)
{
    xmlNode *node = tc_document_add(root, "module", module_fields, &entry->module);
    GHashTableIter all;
    g_hash_table_iter_init(&all, entry->codes);
    for (gpointer code; g_hash_table_iter_next(&all, NULL, &code);)
        tc_document_add(node, "code", code_fields, code);
    g_hash_table_iter_init(&all, entry->chains);
    for (gpointer address, value; g_hash_table_iter_next(&all, &address, &value);) {
        const TcCodeAt *place = value;
        g_autoptr(GString) numbers = g_string_new(NULL);
        for (guint i = 0; i < place->chain->len; i++)
            g_string_append_printf(numbers, "%s%u", i ? " " : "",
                                   ((TcSampledCode *)place->chain->pdata[i])->number);
        tc_document_add(
            node, "at", chain_fields,
            &(StoredChain){GPOINTER_TO_SIZE(address), numbers->str, place->file, place->line});
    }
}

gboolean tc_code_index_save(TcCodeIndex *index, const char *result, GError **error)
{
    if (!index->changed)
        return TRUE;
    g_autoptr(xmlDoc) document = tc_document_new("code", NULL, NULL);
    GHashTableIter all;
    g_hash_table_iter_init(&all, index->entries);
    for (gpointer entry; g_hash_table_iter_next(&all, NULL, &entry);)
        if (((Entry *)entry)->module.examined)
            describe_entry(xmlDocGetRootElement(document), entry);
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    index->changed = !tc_document_save(document, path, error);
    return !index->changed;
}

static void read_entry(TcCodeIndex *index, Entry *entry, const xmlNode *module)
{
    g_autoptr(GHashTable) by_number = g_hash_table_new(NULL, NULL);
    TC_DOCUMENT_EACH (node, module, "code") {
        TcSampledCode *code = g_new0(TcSampledCode, 1);
        tc_document_read(node, code_fields, code);
        gpointer stored_number = GUINT_TO_POINTER(code->number);
        if (code->traits.nature >= TC_NATURES)
            code->traits.nature = TC_NATURE_UNKNOWN;
        g_hash_table_insert(by_number, stored_number, intern(index, entry, code));
    }
    GHashTableIter all;
    g_hash_table_iter_init(&all, by_number);
    for (gpointer data; g_hash_table_iter_next(&all, NULL, &data);) {
        TcSampledCode *code = data;
        if (!code->around)
            set_around(code,
                       g_hash_table_lookup(by_number, GUINT_TO_POINTER(code->around_number - 1)));
    }
    TC_DOCUMENT_EACH (node, module, "at") {
        StoredChain stored = {0};
        g_autoptr(GPtrArray) chain = g_ptr_array_new();
        tc_document_read(node, chain_fields, &stored);
        for (char *rest = stored.codes; rest && g_ascii_isdigit(*rest); rest += *rest == ' ') {
            TcSampledCode *code =
                g_hash_table_lookup(by_number, GUINT_TO_POINTER(g_ascii_strtoull(rest, &rest, 10)));
            if (code)
                g_ptr_array_add(chain, code);
        }
        if (chain->len && !g_hash_table_contains(entry->chains, GSIZE_TO_POINTER(stored.address))) {
            TcCodeAt place = {g_steal_pointer(&chain), g_steal_pointer(&stored.file), stored.line};
            g_hash_table_insert(entry->chains, GSIZE_TO_POINTER(stored.address),
                                g_memdup2(&place, sizeof place));
        }
        tc_fields_clear(chain_fields, &stored);
    }
}

gboolean tc_code_index_load(TcCodeIndex *index, const char *result, GError **error)
{
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    g_autoptr(xmlDoc) document = tc_document_load(path, "code", TRUE, error);
    if (!document)
        return FALSE;
    TC_DOCUMENT_EACH (node, xmlDocGetRootElement(document), "module") {
        TcCodeModule stored = {0};
        tc_document_read(node, module_fields, &stored);
        Entry *entry =
            stored.path && stored.build_id ? entry_for(index, stored.path, stored.build_id) : NULL;
        const gboolean may_be_found_now = index->search->search_dirs && !stored.has_debug_info;
        if (entry && (may_be_found_now || (stored.awaits_sources && !index->defers_sources)))
            open_binary(index, entry);
        if (entry && !entry->binary) {
            TcCodeModule named = entry->module;
            entry->module = stored;
            entry->module.path = named.path;
            entry->module.build_id = named.build_id;
            entry->module.examined = TRUE;
            read_entry(index, entry, node);
        }
        tc_fields_clear(module_fields, &stored);
    }
    return TRUE;
}
