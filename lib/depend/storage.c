#include "lib/depend/storage.h"

#include "lib/binary/names.h"

#include <string.h>

typedef struct {
    const TcOutline *outline;
    TcOccupants *occupants;
    GPtrArray *storages;
    GHashTable *by_key;
    GHashTable *members; /* for each storage, the set of what it has been given */
} Gathering;

static void free_storage(gpointer data)
{
    TcStorage *storage = data;
    g_free(storage->name);
    g_free(storage->reason);
    g_array_unref(storage->statics);
    g_ptr_array_unref(storage->chains);
    g_ptr_array_unref(storage->conflicts);
    g_free(storage);
}

/* The library routine that the user's code called, if an access was made inside one. */
static const char *library_routine(const TcCallChain *chain)
{
    const TcCallChain *user = tc_chain_in_user_code(chain);
    const TcOperation *call = user && user != chain ? tc_code_operation(user->code) : NULL;
    return user == chain ? NULL : call && call->callee ? call->callee : "";
}

static const char *file_use(const char *routine)
{
    static const char output[] =
        "^(_*v?[fd]?w?printf|f?put|f?write|fflush|perror|_gfortran_.*write|"
        "_ZNSo|_ZStls|_ZSt16__ostream|_ZSt4endl)",
                      input[] = "^(_*(isoc\\d+_)?v?f?scanf|f?get[cs]|getline|f?read|"
                                "_gfortran_st_read|_gfortran_transfer_[a-z0-9]+$|_ZNSi|_ZStrs)";
    return g_regex_match_simple(output, routine, G_REGEX_RAW, 0)  ? "output"
           : g_regex_match_simple(input, routine, G_REGEX_RAW, 0) ? "input"
                                                                  : NULL;
}

/* NULL if the user's own code touches it. */
static const char *only_library(const TcRun *run)
{
    const char *routine = NULL;
    for (const TcHistory *link = run->history; link; link = link->rest) {
        const char *called = link->chain ? library_routine(link->chain) : "";
        if (!called)
            return NULL;
        if (link->chain && (!routine || !file_use(routine)))
            routine = called;
    }
    return routine;
}

static char *library_name(const TcRun *run, const char *routine, TcStorageKind *kind)
{
    *kind =
        file_use(routine) || run->region->kind == CHECK_FILE ? TC_STORAGE_FILE : TC_STORAGE_LIBRARY;
    if (*kind == TC_STORAGE_FILE)
        return g_strdup(file_use(routine) ? file_use(routine) : "a file");
    if (!routine[0])
        return g_strdup("a library's state");
    g_autofree char *name = tc_name_from_symbol(routine);
    g_autoptr(GRegex) decoration = g_regex_new("^_gfortran_a?|_[rsi]\\d+$", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(decoration, name, -1, 0, "", 0, NULL);
    return g_strdup_printf("the state of %s", plain);
}

static char *block_name(const TcRegion *region)
{
    const TcCallChain *allocation = tc_chain_in_user_code(region->allocation);
    if (!allocation)
        return g_strdup("a heap block");
    g_auto(TcLocation) where =
        tc_binary_locate(allocation->code.module->binary, allocation->code.address);
    g_autofree char *file = g_filename_display_basename(where.file ? where.file : "?");
    return g_strdup_printf("the block allocated at %s:%u", file, where.line);
}

/* By an amount that is known only at run time. */
static gboolean grows_stack(const TcFunction *function)
{
    for (const TcOperation *at = function->operations; at < function->operations + function->count;
         at++)
        if (at->operands[0].kind == TC_REGISTER && at->operands[0].base == TC_RSP &&
            at->operands[1].kind != TC_IMMEDIATE)
            return TRUE;
    return FALSE;
}

/* Below the slots that its instructions name lie only alloca's blocks and outgoing arguments. In C,
 * an unnamed object from outside the loop may also be reached through a pointer. */
static gboolean is_temporary(const TcOutline *outline, const TcRun *run, gint64 offset)
{
    const TcFunction *function = run->region->function;
    gboolean is_home = run->region->kind == CHECK_HOME_FRAME;
    if (!function || !function->count || (!is_home && run->region->kind != CHECK_INNER_FRAME))
        return FALSE;
    gint64 nearest = G_MININT64;
    gboolean in_loop = FALSE;
    for (const TcOperation *at = function->operations; at < function->operations + function->count;
         at++) {
        if (!at->memory || at->memory->base != TC_RBP || at->memory->value > offset ||
            at->memory->value < nearest)
            continue;
        in_loop = (in_loop && at->memory->value == nearest) || tc_outline_holds(outline, at);
        nearest = at->memory->value;
    }
    if (nearest != G_MININT64 && !tc_function_variable_at(function, nearest))
        return in_loop || !is_home || tc_outline_is_fortran(outline);
    for (const TcHistory *link = run->history; link; link = link->rest) {
        const TcOperation *access = link->chain ? tc_code_operation(link->chain->code) : NULL;
        if (access && access->stores && tc_code_function(link->chain->code) == function &&
            (access->memory->base == TC_RSP || access->memory->base == TC_RBP))
            return TRUE;
    }
    /* Padding, what a wider access took in, or a record that was copied for a call. */
    return nearest != G_MININT64 || !grows_stack(function);
}

static char *name_of(const Gathering *gathering, const TcRun *run, const TcOccupant *occupant,
                     gint64 offset, TcStorageKind *kind)
{
    const TcRegion *region = run->region;
    *kind = TC_STORAGE_VARIABLE;
    if (occupant->variable)
        return g_strdup(occupant->variable->name);
    *kind = TC_STORAGE_UNNAMED;
    if (!(run->use & CHECK_CONFLICT) && region->kind != CHECK_HOME_FRAME)
        return g_strdup("");
    *kind = TC_STORAGE_TEMPORARY;
    if (is_temporary(gathering->outline, run, offset))
        return g_strdup("a temporary of the compiler's");
    const char *routine = only_library(run);
    gboolean is_users = region->kind == CHECK_HEAP
                            ? occupant->pointer != NULL && !(routine && file_use(routine))
                            : region->function && region->function->has_debug_info;
    if (routine && !is_users)
        return library_name(run, routine, kind);
    *kind = TC_STORAGE_UNNAMED;
    if (occupant->pointer)
        return g_strdup(occupant->pointer->name);
    if (region->kind == CHECK_HEAP)
        return block_name(region);
    gint64 low, high;
    const char *symbol = region->kind == CHECK_STATIC && region->module && region->module->binary
                             ? tc_binary_data_symbol(region->module->binary, offset, &low, &high)
                             : NULL;
    return symbol ? tc_name_from_symbol(symbol)
                  : g_strdup(region->function ? "unnamed memory on the stack" : "unnamed memory");
}

static TcStorage *storage_for(Gathering *gathering, const TcRun *run, const TcOccupant *occupant,
                              gint64 offset)
{
    TcStorageKind kind;
    g_autofree char *name = name_of(gathering, run, occupant, offset, &kind);
    const TcVariable *variable = occupant->variable;
    /* One static variable may be declared in many files. */
    g_autofree char *key =
        variable && variable->base == TC_IN_MODULE
            ? g_strdup_printf("%p %" G_GINT64_FORMAT " %d %s", (void *)run->region->module,
                              variable->offset, occupant->is_handle, name)
            : g_strdup_printf("%d %p %d %d %s", kind, (void *)variable, occupant->is_handle,
                              variable && run->region->kind == CHECK_OUTER_FRAME &&
                                  !variable->is_indirect,
                              name);
    TcStorage *storage = g_hash_table_lookup(gathering->by_key, key);
    if (storage)
        return storage;
    storage = g_new(TcStorage, 1);
    *storage = (TcStorage){.kind = kind,
                           .name = g_steal_pointer(&name),
                           .occupant = *occupant,
                           .region = run->region,
                           .statics = g_array_new(FALSE, FALSE, sizeof(TcStaticPlace)),
                           .chains = g_ptr_array_new(),
                           .conflicts = g_ptr_array_new()};
    g_ptr_array_add(gathering->storages, storage);
    g_hash_table_insert(gathering->by_key, g_steal_pointer(&key), storage);
    g_hash_table_insert(gathering->members, storage, g_hash_table_new(NULL, NULL));
    return storage;
}

static gboolean overlap(const TcRun *run, const TcRegion *region, gint64 low, gint64 high)
{
    return run->region == region && run->low < high && MAX(run->high, run->low + 1) > low;
}

static void add_history(Gathering *gathering, TcStorage *storage, const TcRun *run)
{
    GHashTable *members = g_hash_table_lookup(gathering->members, storage);
    for (const TcHistory *link = run->history; link; link = link->rest) {
        if (link->chain && g_hash_table_add(members, (gpointer)link->chain))
            g_ptr_array_add(storage->chains, (gpointer)link->chain);
        if (link->conflict && run->use & CHECK_CONFLICT &&
            g_hash_table_add(members, (gpointer)link->conflict))
            g_ptr_array_add(storage->conflicts, (gpointer)link->conflict);
    }
}

static void add_static(TcStorage *storage, const TcCheckedModule *module, gint64 offset)
{
    for (guint i = 0; i < storage->statics->len; i++)
        if (g_array_index(storage->statics, TcStaticPlace, i).offset == offset)
            return;
    g_array_append_val(storage->statics, ((TcStaticPlace){module, offset}));
}

/* A hint with no size is for the whole variable, and one with a size for just those bytes. */
static guint hint_for(const TcCheckedSite *site, const TcRun *piece, const TcOccupant *occupant)
{
    for (guint i = 0; i < site->hints->len; i++) {
        const TcRun *hint = &g_array_index(site->hints, TcRun, i);
        if (hint->low == hint->high
                ? occupant->variable && overlap(hint, piece->region, occupant->low, occupant->high)
                : hint->region == piece->region && hint->low <= piece->low &&
                      piece->high <= hint->high)
            return hint->use;
    }
    return 0;
}

static void add_piece(Gathering *gathering, const TcRun *piece, const TcOccupant *occupant)
{
    const TcCheckedSite *site = gathering->outline->site;
    TcStorage *storage = storage_for(gathering, piece, occupant, piece->low);
    const TcVariable *variable = occupant->variable;
    guint64 kind = piece->region->kind;
    if (piece->use & CHECK_CONFLICT) {
        guint hint = hint_for(site, piece, occupant);
        storage->hint = !storage->conflict_use || hint == storage->hint ? hint : 0;
        storage->conflict_use |= piece->use;
    }
    storage->use |= piece->use;
    storage->occupant.is_ambiguous |= occupant->is_ambiguous;
    storage->occupant.pointer = occupant->pointer ? occupant->pointer : storage->occupant.pointer;
    storage->may_be_unwatched |=
        kind != CHECK_STATIC && kind != CHECK_HEAP && kind != CHECK_HOME_FRAME;
    for (guint i = 0; piece->use & CHECK_WRITTEN && i < site->read_after->len; i++)
        storage->is_read_after |= overlap(&g_array_index(site->read_after, TcRun, i), piece->region,
                                          piece->low, piece->high);
    if (variable && kind == CHECK_STATIC)
        add_static(storage, piece->region->module, occupant->low);
    else if (variable && variable->base == TC_IN_MODULE)
        add_static(storage, gathering->outline->module, variable->offset);
    if (storage->kind != TC_STORAGE_TEMPORARY || piece->use & CHECK_CONFLICT)
        add_history(gathering, storage, piece);
}

static void add_run(Gathering *gathering, const TcRun *run)
{
    const TcHistory *link = run->history;
    while (link && !link->chain)
        link = link->rest;
    const TcCallChain *user = link ? tc_chain_in_user_code(link->chain) : NULL;
    for (TcRun piece = *run; piece.low < run->high; piece.low = piece.high) {
        TcOccupant occupant = tc_occupant_at(gathering->occupants, run->region, piece.low,
                                             user ? tc_code_function(user->code) : NULL);
        piece.high = CLAMP(occupant.high, piece.low + 1, run->high);
        add_piece(gathering, &piece, &occupant);
    }
}

GPtrArray *tc_storages_of(const TcOutline *outline, gboolean only_exact)
{
    g_autoptr(TcOccupants) occupants = tc_occupants_new(outline);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) members =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    Gathering gathering = {outline, occupants, g_ptr_array_new_with_free_func(free_storage), by_key,
                           members};
    for (guint i = 0; i < outline->site->runs->len; i++) {
        TcRun run = g_array_index(outline->site->runs, TcRun, i);
        run.use &= only_exact ? ~(guint)CHECK_INCOMPLETE : ~0U;
        if (!only_exact || !(run.use & CHECK_BLURRED))
            add_run(&gathering, &run);
    }
    return gathering.storages;
}
