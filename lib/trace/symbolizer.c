#include "lib/trace/symbolizer.h"

#include "lib/binary/code.h"
#include "lib/source/file.h"
#include "lib/source/line_marks.h"
#include "lib/source/path.h"
#include "lib/source/scanner.h"
#include "lib/source/site_body.h"

#include <glib/gstdio.h>
#include <string.h>

typedef struct {
    char *path; /* where it was found */
    TcSourceFile *file;
    gboolean newer; /* than the binary */
} Source;

struct TcSymbolizer {
    const TcModule *module;
    const TcSearch *search;
    TcBinary *binary; /* NULL if it was not found */
    struct timespec built;
    TcMarks marks;
    GPtrArray *source_paths;
    GHashTable *namesakes; /* from a base name to those of `source_paths` that have it */
    GHashTable *sources;   /* by the path that was compiled; only those with annotations at first */
};

/* The paths under the search directories that end as `path` does, the closest match first. */
static GPtrArray *find_candidates(const TcSearch *search, const char *path, guint enough)
{
    GPtrArray *candidates = g_ptr_array_new_with_free_func(g_free);
    for (const char *tail = path; search->search_dirs && tail && candidates->len < enough;
         tail = tc_path_shorter_tail(tail)) {
        for (char **directory = search->search_dirs; *directory; directory++) {
            g_autofree char *candidate = g_build_filename(*directory, tail, NULL);
            if (g_file_test(candidate, G_FILE_TEST_IS_REGULAR))
                g_ptr_array_add(candidates, g_canonicalize_filename(candidate, NULL));
        }
    }
    return candidates;
}

char *tc_search_moved(const TcSearch *search, const char *path)
{
    g_autoptr(GPtrArray) moved = find_candidates(search, path, 1);
    return moved->len ? g_strdup(moved->pdata[0]) : NULL;
}

char *tc_search_source(const TcSearch *search, const char *path)
{
    char *moved = tc_path_is_in_place(path) ? NULL : tc_search_moved(search, path);
    return moved ? moved : g_strdup(path);
}

TcBinary *tc_search_open_binary(const TcSearch *search, const char *path, const char *build_id,
                                struct stat *status)
{
    g_autoptr(GPtrArray) candidates = find_candidates(search, path, G_MAXUINT);
    g_ptr_array_insert(candidates, 0, g_strdup(path));
    for (guint i = 0; i < candidates->len; i++) {
        if (g_stat(candidates->pdata[i], status) != 0 || !S_ISREG(status->st_mode))
            continue;
        g_autoptr(TcBinary) binary =
            tc_binary_open(candidates->pdata[i], (const char *const *)search->search_dirs, NULL);
        if (binary && (!build_id || (strcmp(build_id, tc_binary_build_id(binary)) == 0 &&
                                     (build_id[0] || status->st_mtime <= search->built_before)))) {
            if (search->directory)
                tc_binary_seek_sources_around(binary, search->directory);
            return g_steal_pointer(&binary);
        }
    }
    return NULL;
}

static void free_source(gpointer data)
{
    Source *source = data;
    if (source->file)
        tc_source_file_free(source->file);
    g_free(source->path);
    g_free(source);
}

static const Source *source_at(TcSymbolizer *symbolizer, const char *path)
{
    Source *source = g_hash_table_lookup(symbolizer->sources, path);
    if (source)
        return source;
    source = g_new0(Source, 1);
    source->path = tc_search_source(symbolizer->search, path);
    if (g_path_is_absolute(source->path))
        source->file = tc_source_file_open(source->path, NULL);
    GStatBuf status;
    if (source->file && g_stat(source->path, &status) == 0)
        source->newer = status.st_mtim.tv_sec != symbolizer->built.tv_sec
                            ? status.st_mtim.tv_sec > symbolizer->built.tv_sec
                            : status.st_mtim.tv_nsec > symbolizer->built.tv_nsec;
    g_hash_table_insert(symbolizer->sources, g_strdup(path), source);
    return source;
}

/* A file that was edited after the build is not what ran, and is the same only to that build. */
static void add_digest(GString *digests, const Source *source, const char *build_id)
{
    enum { DIGITS = 16 };
    if (!source->file)
        return;
    const GString *text = tc_source_file_text(source->file);
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_SHA1, text->str, (gssize)text->len);
    g_string_append_printf(digests, "%.*s %s\n", DIGITS, source->newer ? build_id : digest,
                           source->path);
}

static void add_namesake(TcSymbolizer *symbolizer, char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    GPtrArray *paths = g_hash_table_lookup(symbolizer->namesakes, name);
    if (!paths)
        g_hash_table_insert(symbolizer->namesakes, g_steal_pointer(&name),
                            paths = g_ptr_array_new());
    g_ptr_array_add(paths, path);
}

TcSymbolizer *tc_symbolizer_new(TcModule *module, const TcSearch *search)
{
    TcSymbolizer *symbolizer = g_new(TcSymbolizer, 1);
    *symbolizer = (TcSymbolizer){
        .module = module,
        .search = search,
        .namesakes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                           (GDestroyNotify)g_ptr_array_unref),
        .sources = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source)};
    struct stat status;
    symbolizer->binary = tc_search_open_binary(search, module->path, module->build_id, &status);
    if (!symbolizer->binary) {
        symbolizer->source_paths = g_ptr_array_new();
        return symbolizer;
    }
    if (!module->build_id)
        module->build_id = g_strdup(tc_binary_build_id(symbolizer->binary));
    module->is_set_id = (status.st_mode & (S_ISUID | S_ISGID)) != 0;
    symbolizer->built = status.st_mtim;
    symbolizer->marks = tc_binary_marks(symbolizer->binary);
    symbolizer->source_paths = tc_binary_source_files(symbolizer->binary);
    module->examined = TRUE;
    module->has_symbols = tc_binary_has_symbols(symbolizer->binary);
    module->has_debug_info = tc_binary_has_debug_info(symbolizer->binary);
    module->debug_fault = tc_binary_debug_fault(symbolizer->binary);
    module->is_static = !tc_binary_interpreter(symbolizer->binary);
    module->has_fortran = symbolizer->marks.fortran_stub;
    module->intel_header = symbolizer->marks.intel_header;
    module->compiled_out = symbolizer->marks.compiled_out;
    g_assert(symbolizer->marks.annotations);
    module->annotated = symbolizer->marks.annotations->len || symbolizer->marks.fortran_stub ||
                        symbolizer->marks.class_calls || symbolizer->marks.intel_header;
    module->sources_missing = FALSE;
    GString *digests = g_string_new(NULL);
    for (guint i = 0; i < symbolizer->source_paths->len; i++) {
        const Source *source = source_at(symbolizer, symbolizer->source_paths->pdata[i]);
        add_namesake(symbolizer, symbolizer->source_paths->pdata[i]);
        module->sources_missing |= !source->file;
        add_digest(digests, source, module->build_id);
        if (!source->file || !tc_source_file_annotations(source->file)->len)
            g_hash_table_remove(symbolizer->sources, symbolizer->source_paths->pdata[i]);
    }
    if (!module->source_digests && module->annotated)
        module->source_digests = g_strdup(digests->str);
    g_string_free(digests, TRUE);
    return symbolizer;
}

void tc_symbolizer_free(TcSymbolizer *symbolizer)
{
    tc_marks_clear(&symbolizer->marks);
    g_clear_pointer(&symbolizer->binary, tc_binary_free);
    g_ptr_array_unref(symbolizer->source_paths);
    g_hash_table_unref(symbolizer->namesakes);
    g_hash_table_unref(symbolizer->sources);
    g_free(symbolizer);
}

static gboolean names_agree(const char *first, const char *second)
{
    return !first || !second || strcmp(first, second) == 0;
}

/* The statement that covers the place's line or, with `anywhere`, the nearest with its very name.
 */
static const TcAnnotation *find_statement(const Source *source, const TcPlace *place,
                                          gboolean anywhere)
{
    const GPtrArray *all = source && source->file ? tc_source_file_annotations(source->file) : NULL;
    const TcAnnotation *best = NULL;
    for (guint i = all && !anywhere ? tc_source_file_annotation_from(source->file, place->line) : 0;
         all && i < all->len; i++) {
        const TcAnnotation *statement = all->pdata[i];
        if (!anywhere && statement->line > place->line)
            break;
        if (strcmp(statement->kind, place->kind) != 0 || !names_agree(statement->name, place->name))
            continue;
        if (!anywhere)
            return statement;
        if (statement->name && place->name &&
            (!best ||
             ABS((gint64)statement->line - place->line) < ABS((gint64)best->line - place->line)))
            best = statement;
    }
    return best;
}

/* How many parts at the end of the two paths are the same. */
static guint shared_parts(const char *first, const char *second)
{
    g_auto(GStrv) a = g_strsplit(first, "/", -1), b = g_strsplit(second, "/", -1);
    guint i = g_strv_length(a), k = g_strv_length(b), shared = 0;
    while (i && k && g_str_equal(a[--i], b[--k]))
        shared++;
    return shared;
}

static gboolean is_same_file(const char *first, const char *second)
{
    GStatBuf a, b;
    return g_stat(first, &a) == 0 && g_stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

/* The file in the debug information that __FILE__ stands for, or NULL. The two differ if that is
 * relative, or if a prefix map has changed either. */
static const char *find_compiled_file(TcSymbolizer *symbolizer, const TcPlace *place)
{
    g_autofree char *name = g_path_get_basename(place->file);
    g_autofree char *tail = g_canonicalize_filename(place->file, "/");
    const GPtrArray *namesakes = g_hash_table_lookup(symbolizer->namesakes, name);
    const gboolean in_place = tc_path_is_in_place(place->file);
    const char *holding = NULL, *ending_alike = NULL;
    for (guint i = 0; namesakes && i < namesakes->len; i++) {
        const char *path = namesakes->pdata[i];
        if (g_path_is_absolute(place->file) &&
            (g_str_equal(path, tail) || is_same_file(path, place->file)))
            return path;
        if (in_place)
            continue;
        if (!ending_alike && g_str_has_suffix(path, tail))
            ending_alike = path;
        if (find_statement(g_hash_table_lookup(symbolizer->sources, path), place, FALSE) &&
            (!holding || shared_parts(path, tail) >= shared_parts(holding, tail)))
            holding = path;
    }
    if (holding && ending_alike && !g_str_has_suffix(holding, tail))
        return ending_alike; /* edited, and a namesake happens to have the statement */
    return holding ? holding : ending_alike;
}

/* Turns __FILE__ into a full path. Without debug information, the statement must show which. */
static char *complete_path(TcSymbolizer *symbolizer, const TcPlace *place)
{
    const char *compiled = find_compiled_file(symbolizer, place);
    if (compiled)
        return g_strdup(compiled);
    g_autofree char *beside_binary = g_path_get_dirname(symbolizer->module->path);
    const char *guesses[] = {symbolizer->search->directory, beside_binary};
    for (const char *tail = symbolizer->binary && !tc_path_is_in_place(place->file) ? place->file
                                                                                    : NULL;
         tail; tail = tc_path_shorter_tail(tail)) {
        for (gsize i = 0; i < G_N_ELEMENTS(guesses); i++) {
            if (!guesses[i] || !g_path_is_absolute(guesses[i]))
                continue;
            g_autofree char *path = g_canonicalize_filename(tail + (*tail == '/'), guesses[i]);
            if (find_statement(source_at(symbolizer, path), place, FALSE))
                return g_steal_pointer(&path);
        }
    }
    return g_path_is_absolute(place->file) ? g_canonicalize_filename(place->file, NULL)
                                           : g_strdup(place->file);
}

/* The line table misplaces a call that was merged with another, or reached by a jump. */
static const TcAnnotation *find_by_name(TcSymbolizer *symbolizer, const TcPlace *place,
                                        const Source **source)
{
    const TcAnnotation *statement = (*source)->newer ? NULL : find_statement(*source, place, TRUE);
    for (guint i = 0; !statement && place->tail_called && i < symbolizer->source_paths->len; i++) {
        const Source *other =
            g_hash_table_lookup(symbolizer->sources, symbolizer->source_paths->pdata[i]);
        if (other && !other->newer && (statement = find_statement(other, place, TRUE)))
            *source = other;
    }
    return statement;
}

static void quote_source(TcSymbolizer *symbolizer, TcPlace *place, gboolean from_line_table)
{
    if (!symbolizer->binary || !place->file)
        return;
    const Source *source = source_at(symbolizer, place->file);
    const TcAnnotation *statement = find_statement(source, place, FALSE);
    if (!statement && from_line_table)
        statement = find_by_name(symbolizer, place, &source);
    place->source_missing = !source->file;
    if (!source->file)
        return;
    g_free(place->file);
    place->file = g_strdup(source->path);
    if (statement) {
        place->line = statement->line;
        if (!place->name)
            place->name = g_strdup(statement->name);
    }
    place->source_changed = !statement && source->newer;
    if (!place->source_changed)
        place->text = tc_source_file_line(source->file, place->line);
}

/* Named as sampled functions are, so that the two can be matched. Class Annotate's members are
 * inlined. */
static char *function_at(TcBinary *binary, guint64 address)
{
    g_autoptr(GArray) scopes = tc_binary_scopes(binary, address);
    for (guint i = scopes->len; i-- > 0;) {
        const TcScope *scope = &g_array_index(scopes, TcScope, i);
        if (!scope->is_loop &&
            !(scope->file && g_str_has_suffix(scope->file, "/advisor-annotate.h")))
            return g_strdup(scope->function);
    }
    return NULL;
}

static void describe_loop(TcSymbolizer *symbolizer, const TcSourceFile *file, TcPlace *site)
{
    guint task_line = tc_site_first_task_line(file, site->line, site->last_line);
    if (!task_line || !site->address || site->unoptimized)
        return;
    TcAnnotatedLoop loop =
        tc_binary_annotated_loop(symbolizer->binary, site->address - 1, task_line);
    site->own_share = loop.own_share;
    site->lanes = loop.lanes;
    site->needs_known_count = loop.needs_known_count;
    site->loop_line = loop.line;
    site->plain_loop_line = loop.line ? tc_line_without_annotations(file, loop.line) : 0;
}

static void describe_inner_loops(TcSymbolizer *symbolizer, const TcSourceFile *file, TcPlace *site)
{
    if (!site->last_line || !site->address || site->unoptimized)
        return;
    g_autoptr(GArray) loops =
        tc_binary_vector_loops(symbolizer->binary, site->address - 1, site->line, site->last_line);
    g_autoptr(GArray) marks =
        loops->len ? tc_line_marks(tc_source_file_text(file)->str, site->line, site->last_line)
                   : NULL;
    for (guint i = 0; i < loops->len; i++) {
        const TcVectorLoop *loop = &g_array_index(loops, TcVectorLoop, i);
        tc_place_add_vector_loop(
            site, (TcVectorisedLoop){loop->line, loop->vector_bytes, loop->is_in_callee,
                                     g_array_index(marks, guint, loop->store_line - site->line),
                                     loop->only_sums           ? TC_ONLY_SUMS
                                     : loop->has_scalar_copy   ? TC_TESTS_OVERLAP
                                     : loop->needs_known_count ? TC_CANNOT_TEST
                                                               : TC_NEEDS_NO_TEST});
    }
}

static void describe_body(TcSymbolizer *symbolizer, TcPlace *site)
{
    const Source *source = site->text ? source_at(symbolizer, site->file) : NULL;
    if (!source || !source->file)
        return;
    guint last = site->last_line = tc_site_last_line(source->file, site->line);
    site->plain_line = tc_line_without_annotations(source->file, site->line);
    site->plain_end_line = last ? tc_line_without_annotations(source->file, last + 1) : 0;
    describe_loop(symbolizer, source->file, site);
    describe_inner_loops(symbolizer, source->file, site);
    site->excerpt = tc_site_excerpt(source->file, site->line, last, &site->excerpt_line);
    g_auto(GStrv) callees =
        last && site->address
            ? tc_binary_callees(symbolizer->binary, site->address - 1, site->file, site->line, last)
            : NULL;
    site->callees = callees && callees[0] ? g_strjoinv("\n", callees) : NULL;
}

TcPlace *tc_symbolizer_place(TcSymbolizer *symbolizer, const TcTracePoint *point)
{
    TcPlace *place = g_new(TcPlace, 1);
    *place = (TcPlace){.module = symbolizer->module,
                       .kind = g_strdup(point->kind),
                       .name = g_strdup(point->name),
                       .file = g_strdup(point->file),
                       .line = point->line,
                       .address = point->address,
                       .tail_called = point->tail_called};
    if (point->file) {
        char *path = complete_path(symbolizer, place);
        g_free(place->file);
        place->file = path;
    }
    if (symbolizer->binary && point->address) {
        g_auto(TcLocation) location = tc_binary_locate(symbolizer->binary, point->address - 1);
        place->function = function_at(symbolizer->binary, point->address - 1);
        place->unoptimized = location.unoptimized;
        place->built_by_gcc = location.built_by_gcc;
        if (!point->file && location.line) {
            place->file = g_steal_pointer(&location.file);
            place->line = location.line;
            /* Unless it is inlined, Intel's class Annotate hides its caller as a jump does. */
            place->tail_called |= place->file && tc_path_is_annotation_interface(place->file);
        }
    }
    quote_source(symbolizer, place, !point->file);
    if (symbolizer->binary && place->file && strcmp(place->kind, "site_begin") == 0)
        describe_body(symbolizer, place);
    return place;
}

/* A site is known by its line or, once its file has been edited, by its name. */
static GHashTable *index_sites(const GPtrArray *sites)
{
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < sites->len; i++) {
        const TcPlace *site = sites->pdata[i];
        if (!site->file)
            continue;
        g_hash_table_add(keys, g_strdup_printf("line %u %s", site->line, site->file));
        if (!site->source_changed)
            continue;
        g_hash_table_add(keys, g_strconcat("edited ", site->file, NULL));
        g_hash_table_add(keys, site->name
                                   ? g_strconcat("named ", site->name, "\n", site->file, NULL)
                                   : g_strconcat("unnamed ", site->file, NULL));
    }
    return keys;
}

static gboolean is_listed(GHashTable *keys, const char *path, const TcAnnotation *statement)
{
    g_autofree char *by_line = g_strdup_printf("line %u %s", statement->line, path);
    g_autofree char *unnamed = g_strconcat("unnamed ", path, NULL);
    g_autofree char *by_name = statement->name
                                   ? g_strconcat("named ", statement->name, "\n", path, NULL)
                                   : g_strconcat("edited ", path, NULL);
    return g_hash_table_contains(keys, by_line) || g_hash_table_contains(keys, by_name) ||
           g_hash_table_contains(keys, unnamed);
}

GPtrArray *tc_symbolizer_annotations(TcSymbolizer *symbolizer, const char *kind)
{
    GPtrArray *places = g_ptr_array_new_with_free_func((GDestroyNotify)tc_place_free);
    for (guint i = 0; symbolizer->binary && i < symbolizer->marks.annotations->len; i++) {
        const TcAnnotation *mark = symbolizer->marks.annotations->pdata[i];
        const TcTracePoint point = {.kind = mark->kind,
                                    .name = mark->name,
                                    .file = mark->address ? NULL : mark->file,
                                    .line = mark->address ? 0 : mark->line,
                                    .address = mark->address};
        if (!kind || strcmp(mark->kind, kind) == 0)
            g_ptr_array_add(places, tc_symbolizer_place(symbolizer, &point));
    }
    return places;
}

GPtrArray *tc_symbolizer_sites(TcSymbolizer *symbolizer)
{
    GPtrArray *sites = tc_symbolizer_annotations(symbolizer, "site_begin");
    g_autoptr(GHashTable) in_binary = index_sites(sites);
    for (guint i = 0; i < symbolizer->source_paths->len; i++) {
        const Source *source =
            g_hash_table_lookup(symbolizer->sources, symbolizer->source_paths->pdata[i]);
        const GPtrArray *all =
            source && source->file ? tc_source_file_annotations(source->file) : NULL;
        for (guint k = 0; all && k < all->len; k++) {
            const TcAnnotation *statement = all->pdata[k];
            if (strcmp(statement->kind, "site_begin") != 0 ||
                is_listed(in_binary, source->path, statement))
                continue;
            TcPlace *site = g_new(TcPlace, 1);
            *site = (TcPlace){.module = symbolizer->module,
                              .kind = g_strdup(statement->kind),
                              .name = g_strdup(statement->name),
                              .file = g_strdup(source->path),
                              .line = statement->line,
                              .text = tc_source_file_line(source->file, statement->line)};
            /* Class Annotate leaves no note of where it is called. */
            site->source_only =
                !(symbolizer->marks.class_calls && site->text && strstr(site->text, "Annotate"));
            /* Intel's header leaves only the name. */
            if (symbolizer->marks.intel_header &&
                (!site->name || tc_binary_has_text(symbolizer->binary, site->name)))
                site->source_only = FALSE;
            site->source_changed = site->source_only && source->newer;
            g_ptr_array_add(sites, site);
        }
    }
    return sites;
}
