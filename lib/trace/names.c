#include "lib/trace/names.h"

#include "lib/source/file.h"

#include <string.h>

#define FILE_NAME "names.xml"

typedef struct {
    TcModule module;
    TcSymbolizer *symbolizer;
    GHashTable *places; /* by point */
    gboolean renewed;   /* examined again, so what was stored is not used */
} Entry;

struct TcNames {
    TcSearch search;
    GPtrArray *entries;
    Entry *unknown;     /* for a point in no known module */
    GHashTable *places; /* by identity; owns them */
    gboolean changed, no_source;
};

static const TcField key_field[] = {{"key", TC_FIELD_TEXT, 0}, {0}};

static Entry *new_entry(const char *path, const char *build_id)
{
    Entry *entry = g_new0(Entry, 1);
    entry->module = (TcModule){
        .path = g_strdup(path), .build_id = g_strdup(build_id), .sites = g_ptr_array_new()};
    entry->places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return entry;
}

static void free_entry(gpointer data)
{
    Entry *entry = data;
    g_clear_pointer(&entry->symbolizer, tc_symbolizer_free);
    tc_fields_clear(tc_module_fields, &entry->module);
    g_ptr_array_unref(entry->module.sites);
    g_hash_table_unref(entry->places);
    g_free(entry);
}

TcNames *tc_names_new(const TcSearch *search)
{
    TcNames *names = g_new0(TcNames, 1);
    names->search = (TcSearch){g_strdup(search->directory), g_strdupv(search->search_dirs),
                               search->built_before};
    names->entries = g_ptr_array_new_with_free_func(free_entry);
    names->unknown = new_entry("", "");
    names->places =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)tc_place_free);
    return names;
}

void tc_names_free(TcNames *names)
{
    g_ptr_array_unref(names->entries);
    free_entry(names->unknown);
    g_hash_table_unref(names->places);
    g_free(names->search.directory);
    g_strfreev(names->search.search_dirs);
    g_free(names);
}

void tc_names_withhold_source(TcNames *names, gboolean withhold)
{
    names->no_source = withhold;
}

/* A site is its source line and its name. Where the line is not known, its address must do. */
static TcPlace *intern(TcNames *names, TcPlace *place)
{
    if (names->no_source)
        tc_place_drop_source(place);
    gboolean located = place->file && g_path_is_absolute(place->file);
    g_autofree char *identity =
        g_strdup_printf("%s %p %u %" G_GUINT64_FORMAT " %zu %s%s", place->kind,
                        located ? NULL : (const void *)place->module, place->line,
                        place->file ? 0 : place->address, place->file ? strlen(place->file) : 0,
                        place->file ? place->file : "", place->name ? place->name : "");
    TcPlace *known = g_hash_table_lookup(names->places, identity);
    if (!known) {
        g_hash_table_insert(names->places, g_steal_pointer(&identity), place);
        return place;
    }
    if (!known->function)
        known->function = g_steal_pointer(&place->function);
    if (!known->callees)
        known->callees = g_steal_pointer(&place->callees);
    if (!known->vector_loops)
        known->vector_loops = g_steal_pointer(&place->vector_loops);
    if (!known->excerpt) {
        known->excerpt = g_steal_pointer(&place->excerpt);
        known->excerpt_line = place->excerpt_line;
    }
    known->last_line = MAX(known->last_line, place->last_line);
    known->plain_line = MAX(known->plain_line, place->plain_line);
    known->plain_end_line = MAX(known->plain_end_line, place->plain_end_line);
    if (place->lanes > known->lanes) {
        known->lanes = place->lanes;
        known->needs_known_count = place->needs_known_count;
        known->own_share = place->own_share;
        known->loop_line = place->loop_line;
        known->plain_loop_line = place->plain_loop_line;
    }
    known->unoptimized |= place->unoptimized;
    known->built_by_gcc |= place->built_by_gcc;
    known->tail_called |= place->tail_called;
    known->source_only &= place->source_only;
    tc_place_free(place);
    return known;
}

static void list_sites(TcNames *names, Entry *entry)
{
    g_autoptr(GPtrArray) sites = tc_symbolizer_sites(entry->symbolizer);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    g_ptr_array_set_free_func(sites, NULL);
    for (guint i = 0; i < sites->len; i++) {
        TcPlace *site = intern(names, sites->pdata[i]);
        if (g_hash_table_add(listed, site))
            g_ptr_array_add(entry->module.sites, site);
    }
    names->changed |= entry->module.examined;
}

static Entry *find_entry(const TcNames *names, const char *path, const char *build_id)
{
    for (guint i = 0; i < names->entries->len; i++) {
        Entry *entry = names->entries->pdata[i];
        if (strcmp(entry->module.path, path) == 0 &&
            (!build_id || g_strcmp0(entry->module.build_id, build_id) == 0))
            return entry;
    }
    return NULL;
}

static Entry *entry_for(TcNames *names, const char *path, const char *build_id)
{
    Entry *entry = find_entry(names, path, build_id);
    if (entry)
        return entry;
    entry = new_entry(path, build_id);
    entry->symbolizer = tc_symbolizer_new(&entry->module, &names->search);
    list_sites(names, entry);
    g_ptr_array_add(names->entries, entry);
    return entry;
}

const TcModule *tc_names_module(TcNames *names, const TcTraceModule *module)
{
    return &entry_for(names, module->path, module->build_id)->module;
}

const TcModule *tc_names_suspect(TcNames *names, const char *path)
{
    const TcModule *module = &entry_for(names, path, NULL)->module;
    return module->examined ? module : NULL;
}

void tc_names_set_role(TcNames *names, const char *path, TcRole role)
{
    entry_for(names, path, NULL)->module.role = role;
    names->changed = TRUE;
}

GPtrArray *tc_names_annotations(TcNames *names, const TcModule *module)
{
    return tc_symbolizer_annotations(entry_for(names, module->path, module->build_id)->symbolizer,
                                     NULL);
}

const TcSearch *tc_names_search(const TcNames *names)
{
    return &names->search;
}

const GPtrArray *tc_names_modules(const TcNames *names)
{
    return names->entries; /* an entry starts with its module */
}

const TcPlace *tc_names_place(TcNames *names, const TcTracePoint *point)
{
    Entry *entry = point->module ? entry_for(names, point->module->path, point->module->build_id)
                                 : names->unknown;
    g_autofree char *key = g_strdup_printf("%s %" G_GINT64_MODIFIER "x %u %s", point->kind,
                                           point->address, point->line, point->name);
    TcPlace *place = g_hash_table_lookup(entry->places, key);
    if (place)
        return place;
    if (!entry->symbolizer)
        entry->symbolizer = tc_symbolizer_new(&entry->module, &names->search);
    place = intern(names, tc_symbolizer_place(entry->symbolizer, point));
    g_hash_table_insert(entry->places, g_steal_pointer(&key), place);
    names->changed = TRUE;
    return place;
}

const TcPlace *tc_names_lost_place(TcNames *names, guint32 number)
{
    g_autofree char *name = g_strdup_printf("(lost name %u)", number);
    return tc_names_place(names, &(TcTracePoint){.kind = "site_begin", .name = name});
}

gboolean tc_names_save(TcNames *names, const char *result, GError **error)
{
    if (!names->changed)
        return TRUE;
    g_autoptr(xmlDoc) document = tc_document_new("names", NULL, NULL);
    for (guint i = 0; i < names->entries->len; i++) {
        const Entry *entry = names->entries->pdata[i];
        if (!entry->module.examined) /* so that a report may still find it */
            continue;
        xmlNode *node = tc_document_add(xmlDocGetRootElement(document), "module", tc_module_fields,
                                        &entry->module);
        for (guint k = 0; k < entry->module.sites->len; k++)
            tc_document_add(node, "site", tc_place_fields, entry->module.sites->pdata[k]);
        GHashTableIter points;
        g_hash_table_iter_init(&points, entry->places);
        for (gpointer key, place; g_hash_table_iter_next(&points, &key, &place);)
            tc_document_add(tc_document_add(node, "point", key_field, &key), "place",
                            tc_place_fields, place);
    }
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    names->changed = !tc_document_save(document, path, error);
    return !names->changed;
}

/* A source that could not be found during the run may be under a search directory now. */
static void quote_moved_source(const TcNames *names, TcPlace *place)
{
    g_autofree char *moved = tc_search_moved(&names->search, place->file);
    g_autoptr(TcSourceFile) file = moved ? tc_source_file_open(moved, NULL) : NULL;
    const GPtrArray *all = file ? tc_source_file_annotations(file) : NULL;
    for (guint i = 0; all && !place->text && i < all->len; i++) {
        const TcAnnotation *statement = all->pdata[i];
        if (statement->line <= place->line && place->line <= statement->last_line &&
            strcmp(statement->kind, place->kind) == 0 &&
            g_strcmp0(statement->name, place->name) == 0)
            place->text = tc_source_file_line(file, place->line = statement->line);
    }
    place->source_missing &= !place->text;
}

static TcPlace *read_place(TcNames *names, const Entry *entry, const xmlNode *node)
{
    TcPlace *place = g_new(TcPlace, 1);
    *place = (TcPlace){.module = &entry->module};
    tc_document_read(node, tc_place_fields, place);
    if (!place->kind)
        place->kind = g_strdup("");
    if (place->file && !place->text && names->search.search_dirs)
        quote_moved_source(names, place);
    return intern(names, place);
}

/* What was missing during the run is looked for again, if there is somewhere new to look. */
static gboolean examine_again(TcNames *names, Entry *entry)
{
    TcModule *module = &entry->module;
    if (!names->search.search_dirs ||
        (module->has_debug_info && !module->sources_missing && !module->debug_fault))
        return FALSE;
    g_clear_pointer(&entry->symbolizer, tc_symbolizer_free);
    entry->symbolizer = tc_symbolizer_new(module, &names->search);
    if (module->examined)
        list_sites(names, entry);
    return module->examined;
}

static void read_points(TcNames *names, Entry *entry, const xmlNode *module)
{
    TC_DOCUMENT_EACH (point, module, "point") {
        g_autofree char *key = NULL;
        const xmlNode *place = tc_document_find(point->children, "place");
        tc_document_read(point, key_field, &key);
        if (key && place && !g_hash_table_contains(entry->places, key))
            g_hash_table_insert(entry->places, g_steal_pointer(&key),
                                read_place(names, entry, place));
    }
}

static void read_module(TcNames *names, const xmlNode *node)
{
    TcModule stored = {0};
    tc_document_read(node, tc_module_fields, &stored);
    gboolean whole = stored.path && stored.build_id;
    Entry *entry = whole ? find_entry(names, stored.path, stored.build_id) : NULL;
    tc_fields_clear(tc_module_fields, &stored);
    if (!whole)
        return;
    if (!entry)
        g_ptr_array_add(names->entries, entry = new_entry("", ""));
    if (!entry->module.examined) { /* or else another rank has told of it */
        tc_document_read(node, tc_module_fields, &entry->module);
        entry->renewed = examine_again(names, entry);
        entry->module.examined = TRUE;
        for (xmlNode *site = tc_document_find(node->children, "site"); site && !entry->renewed;
             site = tc_document_find(site->next, "site"))
            g_ptr_array_add(entry->module.sites, read_place(names, entry, site));
    }
    if (!entry->renewed)
        read_points(names, entry, node);
}

gboolean tc_names_load(TcNames *names, const char *result, GError **error)
{
    g_autofree char *path = g_build_filename(result, FILE_NAME, NULL);
    g_autoptr(xmlDoc) document = tc_document_load(path, "names", TRUE, error);
    if (!document)
        return FALSE;
    TC_DOCUMENT_EACH (node, xmlDocGetRootElement(document), "module")
        read_module(names, node);
    return TRUE;
}
