#include "lib/depend/observed.h"

#include "lib/binary/names.h"

#include <string.h>

typedef struct {
    const TcHome *home;
    TcVariableLookup *lookup;
    GPtrArray *all;
    GHashTable *by_key;
} Gathering;

TcObserved *tc_observed_new(const TcObserved *like, const char *name)
{
    TcObserved *observed = g_new(TcObserved, 1);
    *observed = (TcObserved){.kind = like->kind,
                             .name = g_strdup(name),
                             .match = like->match,
                             .region = like->region,
                             .pieces = g_ptr_array_new(),
                             .chains = g_ptr_array_new(),
                             .conflicts = g_ptr_array_new(),
                             .members = g_hash_table_new(NULL, NULL)};
    return observed;
}

void tc_observed_free(TcObserved *observed)
{
    g_free(observed->name);
    g_ptr_array_unref(observed->pieces);
    g_ptr_array_unref(observed->chains);
    g_ptr_array_unref(observed->conflicts);
    g_hash_table_unref(observed->members);
    g_free(observed);
}

static TcObservedKind file_use(const char *routine)
{
    static const char output[] =
        "^(_*v?[fd]?w?printf|f?put|f?write|fflush|perror|_gfortran_.*write|"
        "_ZNSo|_ZStls|_ZSt16__ostream|_ZSt4endl)",
                      input[] = "^(_*(isoc\\d+_)?v?f?scanf|f?get[cs]|getline|f?read|"
                                "_gfortran_st_read|_gfortran_transfer_[a-z0-9]+$|_ZNSi|_ZStrs)";
    static GRegex *writes, *reads;
    if (g_once_init_enter(&writes)) {
        reads = g_regex_new(input, G_REGEX_RAW, 0, NULL);
        g_once_init_leave(&writes, g_regex_new(output, G_REGEX_RAW, 0, NULL));
    }
    return g_regex_match(writes, routine, 0, NULL)  ? TC_OBSERVED_OUTPUT
           : g_regex_match(reads, routine, 0, NULL) ? TC_OBSERVED_INPUT
                                                    : TC_OBSERVED_VARIABLE;
}

/* NULL if the user's own code touches it. */
static const char *only_library(const TcRun *run)
{
    const char *routine = NULL;
    for (const TcHistory *link = run->history; link; link = link->rest) {
        const char *called = link->chain ? tc_chain_library_routine(link->chain) : "";
        if (!called)
            return NULL;
        if (link->chain && (!routine || !file_use(routine)))
            routine = called;
    }
    return routine;
}

static char *library_name(const TcRun *run, const char *routine, TcObservedKind *kind)
{
    *kind = file_use(routine);
    if (*kind)
        return g_strdup(*kind == TC_OBSERVED_OUTPUT ? "output" : "input");
    gboolean is_process_state =
        g_str_has_suffix(routine, "chdir") || g_str_has_suffix(routine, "umask");
    *kind = run->region->kind == CHECK_FILE && !is_process_state ? TC_OBSERVED_FILE
            /* MATMUL atomically keeps its choice of code for the processor. */
            : run->region->kind == CHECK_STATIC && g_str_has_prefix(routine, "_gfortran_matmul")
                ? TC_OBSERVED_HARMLESS
                : TC_OBSERVED_LIBRARY;
    if (*kind == TC_OBSERVED_FILE)
        return g_strdup("a file");
    if (!routine[0])
        return g_strdup("a library's state");
    g_autofree char *name = tc_name_from_symbol(routine);
    g_autoptr(GRegex) decoration = g_regex_new("^_gfortran_a?|_[rsi]\\d+$", 0, 0, NULL);
    g_autofree char *plain = g_regex_replace_literal(decoration, name, -1, 0, "", 0, NULL);
    return g_strdup_printf("the state of %s", plain);
}

static char *block_name(const TcRegion *region)
{
    const TcCallChain *allocation = tc_chain_in_user_source(region->allocation);
    if (!allocation)
        return g_strdup("a heap block");
    g_auto(TcLocation) where =
        tc_binary_locate(allocation->code.module->binary, allocation->code.address);
    g_autofree char *file = g_filename_display_basename(where.file ? where.file : "?");
    return g_strdup_printf("the block allocated at %s:%u", file, where.line);
}

/* Below the frame's fixed slots lie outgoing arguments, and any blocks from alloca. */
static gboolean is_temporary(const TcHome *home, const TcRun *run, const TcVariableMatch *match,
                             gint64 offset)
{
    const TcFunction *function = run->region->function;
    if (!function || run->region->kind != CHECK_HOME_FRAME)
        return function && run->region->kind == CHECK_INNER_FRAME;
    return !home->grows_stack || (offset >= function->lowest_slot && !match->pointer);
}

static char *name_of(const Gathering *gathering, const TcRun *run, const TcVariableMatch *match,
                     gint64 offset, TcObservedKind *kind)
{
    const TcRegion *region = run->region;
    *kind = TC_OBSERVED_VARIABLE;
    if (match->variable)
        return g_strdup(match->variable->name);
    *kind = TC_OBSERVED_UNNAMED;
    if (!(run->use & CHECK_CONFLICT) && region->kind != CHECK_HOME_FRAME &&
        (region->kind != CHECK_STATIC || !(run->use & CHECK_WRITTEN)))
        return g_strdup("");
    *kind = TC_OBSERVED_TEMPORARY;
    if (is_temporary(gathering->home, run, match, offset))
        return g_strdup("a temporary of the compiler's");
    const char *routine = only_library(run);
    gboolean is_users = region->kind == CHECK_HEAP
                            ? match->pointer != NULL && !(routine && file_use(routine))
                            : region->function && region->function->has_debug_info;
    if (routine && !is_users)
        return library_name(run, routine, kind);
    *kind = TC_OBSERVED_UNNAMED;
    if (match->pointer)
        return g_strdup(match->pointer->name);
    if (region->kind == CHECK_HEAP)
        return block_name(region);
    gint64 low, high;
    const char *symbol = region->kind == CHECK_STATIC && region->module && region->module->binary
                             ? tc_binary_data_symbol(region->module->binary, offset, &low, &high)
                             : NULL;
    /* -fopenmp takes away the flags of -fcheck=recursion; the counters of --coverage are no
     * results. */
    if (symbol && (g_str_has_prefix(symbol, "is_recursive.") || g_str_has_prefix(symbol, "__gcov")))
        *kind = TC_OBSERVED_HARMLESS;
    return symbol ? tc_name_from_symbol(symbol)
                  : g_strdup(region->function ? "unnamed memory on the stack" : "unnamed memory");
}

static TcObserved *observed_for(Gathering *gathering, const TcRun *run,
                                const TcVariableMatch *match, gint64 offset)
{
    TcObservedKind kind;
    g_autofree char *name = name_of(gathering, run, match, offset, &kind);
    const TcVariable *variable = match->variable;
    /* One static variable may be declared in many files. */
    g_autofree char *key =
        variable && variable->base == TC_IN_MODULE
            ? g_strdup_printf("%p %" G_GINT64_FORMAT " %d %s", (void *)run->region->module,
                              variable->offset, match->is_handle, name)
            : g_strdup_printf("%d %p %d %d %s", kind, (void *)variable, match->is_handle,
                              variable && run->region->kind == CHECK_OUTER_FRAME &&
                                  !variable->is_indirect,
                              name);
    TcObserved *observed = g_hash_table_lookup(gathering->by_key, key);
    if (observed)
        return observed;
    observed =
        tc_observed_new(&(TcObserved){.kind = kind, .match = *match, .region = run->region}, name);
    g_ptr_array_set_free_func(observed->pieces, g_free);
    g_ptr_array_add(gathering->all, observed);
    g_hash_table_insert(gathering->by_key, g_steal_pointer(&key), observed);
    return observed;
}

static gboolean overlap(const TcRun *run, const TcRegion *region, gint64 low, gint64 high)
{
    return run->region == region && run->low < high && MAX(run->high, run->low + 1) > low;
}

static void add_history(TcObserved *observed, const TcRun *run)
{
    GHashTable *members = observed->members;
    for (const TcHistory *link = run->history; link; link = link->rest) {
        if (link->chain && g_hash_table_add(members, (gpointer)link->chain))
            g_ptr_array_add(observed->chains, (gpointer)link->chain);
        if (link->conflict && run->use & CHECK_CONFLICT &&
            g_hash_table_add(members, (gpointer)link->conflict))
            g_ptr_array_add(observed->conflicts, (gpointer)link->conflict);
    }
}

/* A hint with no size is for the whole variable, and one with a size for just those bytes. */
static guint hint_for(const TcCheckedSite *site, const TcRun *piece, const TcVariableMatch *match)
{
    for (guint i = 0; i < site->hints->len; i++) {
        const TcRun *hint = &g_array_index(site->hints, TcRun, i);
        if (hint->low == hint->high
                ? match->variable && overlap(hint, piece->region, match->low, match->high)
                : hint->region == piece->region && hint->low <= piece->low &&
                      piece->high <= hint->high)
            return hint->use;
    }
    return 0;
}

static int compare_with_piece(gconstpointer span, gconstpointer data)
{
    const TcRun *piece = data;
    return overlap(span, piece->region, piece->low, piece->high) ? 0 : tc_run_compare(span, piece);
}

static gboolean writes_within(const TcRun *piece, GArray *spans)
{
    return piece->use & CHECK_WRITTEN &&
           g_array_binary_search(spans, piece, compare_with_piece, NULL);
}

void tc_observed_add(TcObserved *observed, const TcCheckedSite *site, TcRun *piece)
{
    g_ptr_array_add(observed->pieces, piece);
    observed->conflict_use |= piece->use & CHECK_CONFLICT ? piece->use : 0;
    observed->use |= piece->use;
    observed->may_be_unwatched |= writes_within(piece, site->unwatched);
    observed->is_read_after |= writes_within(piece, site->read_after);
    if (observed->kind != TC_OBSERVED_TEMPORARY)
        add_history(observed, piece);
}

static void add_piece(Gathering *gathering, const TcRun *piece, const TcVariableMatch *match)
{
    const TcCheckedSite *site = gathering->home->site;
    TcObserved *observed = observed_for(gathering, piece, match, piece->low);
    if (piece->use & CHECK_CONFLICT) {
        guint hint = hint_for(site, piece, match);
        observed->hint = !observed->conflict_use || hint == observed->hint ? hint : 0;
    }
    observed->match.is_ambiguous |= match->is_ambiguous;
    observed->match.pointer = match->pointer ? match->pointer : observed->match.pointer;
    tc_observed_add(observed, site, g_memdup2(piece, sizeof *piece));
}

static void add_run(Gathering *gathering, const TcRun *run)
{
    const TcHistory *link = run->history;
    while (link && !link->chain)
        link = link->rest;
    const TcCallChain *user = link ? tc_chain_in_user_code(link->chain) : NULL;
    for (TcRun piece = *run; piece.low < run->high; piece.low = piece.high) {
        TcVariableMatch match = tc_variable_lookup_at(gathering->lookup, run->region, piece.low,
                                                      user ? tc_code_function(user->code) : NULL);
        piece.high = CLAMP(match.high, piece.low + 1, run->high);
        add_piece(gathering, &piece, &match);
    }
}

GPtrArray *tc_observed_in(const TcHome *home, gboolean only_exact)
{
    g_autoptr(TcVariableLookup) lookup = tc_variable_lookup_new(home);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Gathering gathering = {
        home, lookup, g_ptr_array_new_with_free_func((GDestroyNotify)tc_observed_free), by_key};
    for (guint i = 0; i < home->site->runs->len; i++) {
        TcRun run = g_array_index(home->site->runs, TcRun, i);
        if (!only_exact || !(run.use & CHECK_BLURRED))
            add_run(&gathering, &run);
    }
    return gathering.all;
}
