#include "lib/depend/uses.h"

#include "lib/depend/paths.h"
#include "lib/depend/targets.h"

/* Further calls of a routine on the same storage differ only in their subscripts. */
enum { MOST_FRAMES_ALIKE = 8 };

typedef struct {
    TcUses *uses;
    const TcUseQuery *query;
    GHashTable *alike; /* from a routine and what its arguments lead to, to an array of frames */
    GPtrArray *tries;  /* the TC_TRY nodes that are open */
    const guint8 *home_dead_ends;
    guint order, locks, unobserved;
} Walk;

static void evaluate(Walk *walk, TcTerm term);

gboolean tc_symbols_overlap(const TcSymbol *first, const TcSymbol *second)
{
    if (first == second || !first || !second || !first->key || first->key != second->key)
        return first == second;
    if (!first->common || first->offset < 0 || second->offset < 0 || !first->bytes ||
        !second->bytes)
        return !first->common || first->owner != second->owner;
    return first->offset < second->offset + (gint64)second->bytes &&
           second->offset < first->offset + (gint64)first->bytes;
}

const TcNode *tc_term_origin(TcTerm term)
{
    for (; term.frame->caller; term.frame = term.frame->caller)
        term.node = term.frame->call;
    return term.node;
}

gboolean tc_term_is_shared(TcTerm term)
{
    for (const TcFrame *frame = term.frame; frame; frame = frame->caller)
        if (frame->callers->len > 1)
            return TRUE;
    return FALSE;
}

static void note_effect(const TcFrame *frame)
{
    for (; frame; frame = frame->caller)
        ((TcFrame *)frame)->has_effects = TRUE;
}

static gboolean is_wanted(const Walk *walk, const TcPath *path)
{
    return !path->is_local &&
           (!walk->query->only || tc_symbols_overlap(path->symbol, walk->query->only));
}

static void add(Walk *walk, TcUse use)
{
    if (walk->unobserved || !is_wanted(walk, &use.path))
        return;
    if (use.writes)
        note_effect(use.at.frame);
    use.order = walk->order++;
    use.is_locked = walk->locks > 0;
    g_ptr_array_add(walk->uses->uses, g_memdup2(&use, sizeof use));
}

/* What must be read to find the place. */
static void locate(Walk *walk, TcTerm place)
{
    TcNodeKind kind = place.node->kind;
    if (!tc_node_is_place(place.node))
        evaluate(walk, place);
    else if (kind == TC_POINTEE && place.node->children[0]->kind == TC_ADDRESS)
        locate(walk, tc_term_child(tc_term_child(place, 0), 0));
    else
        for (guint i = 0; i < place.node->count; i++)
            (i || kind == TC_POINTEE ? evaluate : locate)(walk, tc_term_child(place, i));
}

static void touch(Walk *walk, TcTerm place, TcUse how)
{
    if (!tc_node_is_place(place.node))
        return;
    how.path = tc_path_of(walk->uses, place);
    how.at = place;
    add(walk, how);
}

static void assign(Walk *walk, TcTerm assignment)
{
    TcTerm target = tc_term_child(assignment, 0);
    evaluate(walk, tc_term_child(assignment, 1));
    locate(walk, target);
    if (assignment.node->operation)
        touch(walk, target, (TcUse){0});
    touch(walk, target, (TcUse){.writes = TRUE});
}

static gboolean is_pointer(const TcNode *node)
{
    return node->kind == TC_ADDRESS || node->type.kind == TC_KIND_POINTER ||
           node->type.kind == TC_KIND_ITERATOR;
}

static void lend(Walk *walk, TcTerm argument, guint call_flags)
{
    guint flags = argument.node->flags;
    if (!is_pointer(argument.node) || argument.node->kind == TC_CONSTANT)
        return;
    TcUse use = {.path = argument.node->kind == TC_ADDRESS
                             ? tc_path_of(walk->uses, tc_term_child(argument, 0))
                             : tc_path_behind(walk->uses, argument),
                 .at = argument,
                 .is_lent = !(flags & (TC_NODE_READ_ONLY | TC_NODE_WRITE_ONLY)),
                 .escapes = (call_flags & TC_NODE_KEEPS) != 0};
    if (!(flags & TC_NODE_WRITE_ONLY))
        add(walk, use);
    /* A library may fill only the start of an array. */
    use.path.is_whole &= use.path.symbol && !use.path.symbol->type.rank;
    use.writes = TRUE;
    if (!(flags & TC_NODE_READ_ONLY))
        add(walk, use);
}

static gboolean is_dead_end(Walk *walk, TcTerm statement)
{
    guint step = tc_flow_entry(statement.node);
    return statement.frame->caller
               ? tc_analysis_dead_ends(walk->uses->analysis, statement.frame->routine)[step]
               : walk->home_dead_ends[step - walk->query->statements.first->number];
}

static void run(Walk *walk, TcTerm statement)
{
    if (walk->query->only || !is_dead_end(walk, statement) || statement.node->kind == TC_BLOCK)
        evaluate(walk, statement);
}

static char *key_for(Walk *walk, const TcRoutine *callee, TcTerm call, gboolean *gives_storage)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%p %d %d", (void *)callee, walk->locks > 0, walk->tries->len > 0);
    for (guint i = 0; i < call.node->count; i++) {
        TcTerm argument = tc_term_child(call, i);
        TcPath path = is_pointer(argument.node) ? tc_path_behind(walk->uses, argument)
                                                : (TcPath){.is_local = TRUE};
        if (is_wanted(walk, &path)) {
            g_string_append_printf(key, " %u:%p%s", i, (void *)path.symbol, path.path);
            *gives_storage = TRUE;
        }
        if (argument.node->kind == TC_CLOSURE)
            g_string_append_printf(key, " %p", (void *)argument.node);
    }
    return g_string_free(key, FALSE);
}

static gboolean is_running(const TcFrame *candidate, const TcFrame *frame)
{
    while (frame && frame != candidate)
        frame = frame->caller;
    return frame != NULL;
}

static guint times_open(const TcRoutine *routine, const TcFrame *frame)
{
    return frame ? (frame->routine == routine) + times_open(routine, frame->caller) : 0;
}

static TcCall *add_call(Walk *walk, TcTerm at, TcFrame *callee)
{
    TcCall *call = g_new(TcCall, 1);
    *call = (TcCall){at, callee, walk->order++, walk->locks > 0};
    g_ptr_array_add(walk->uses->calls, call);
    if (callee)
        g_ptr_array_add(callee->callers, call);
    return call;
}

static void enter(Walk *walk, const TcRoutine *callee, TcTerm call)
{
    gboolean gives_storage = FALSE;
    char *key = key_for(walk, callee, call, &gives_storage);
    const TcSymbol *only = walk->query->only;
    GPtrArray *alike = g_hash_table_lookup(walk->alike, key);
    if (alike)
        g_free(key);
    else
        g_hash_table_insert(walk->alike, key, alike = g_ptr_array_new());
    if (only && only->duration == TC_AUTOMATIC && !gives_storage && !callee->host)
        return;
    TcFrame *known = alike->len ? alike->pdata[alike->len - 1] : NULL;
    if (known && (only || alike->len == MOST_FRAMES_ALIKE || is_running(known, call.frame))) {
        add_call(walk, call, known);
        if (known->has_effects)
            note_effect(call.frame);
        return;
    }
    /* Recursion down a list or a tree makes ever longer paths, which the run must judge. */
    if (times_open(callee, call.frame) > 2)
        return;
    TcFrame *frame = tc_frame_new(walk->uses, callee, call);
    g_ptr_array_add(alike, frame);
    add_call(walk, call, frame);
    guint locks = walk->locks;
    evaluate(walk, (TcTerm){callee->body, frame});
    walk->locks = locks;
}

static GPtrArray *targets_of(Walk *walk, TcTerm call)
{
    const TcUseQuery *query = walk->query;
    if (call.node->flags & TC_NODE_INDIRECT) {
        GPtrArray *targets =
            query->find_targets ? query->find_targets(call.node, query->data) : g_ptr_array_new();
        tc_add_possible_targets(walk->uses, call, targets);
        return targets;
    }
    GPtrArray *targets = g_ptr_array_new();
    TcProgram *program = tc_analysis_program(walk->uses->analysis);
    const TcRoutine *callee = tc_program_callee(program, call.node);
    if (callee)
        g_ptr_array_add(targets, (gpointer)callee);
    return targets;
}

/* A question about one variable need not parse a file to learn that a call cannot reach it. */
static gboolean may_matter(Walk *walk, TcTerm call)
{
    const TcSymbol *only = walk->query->only;
    gboolean matters = !only || call.node->callee || call.node->flags & TC_NODE_INDIRECT ||
                       (only->key && call.node->name &&
                        tc_analysis_has_routine(walk->uses->analysis, call.node->name));
    if (!matters)
        g_free(key_for(walk, NULL, call, &matters));
    return matters;
}

static void call(Walk *walk, TcTerm term)
{
    const TcNode *node = term.node;
    for (guint i = 0; i < node->count; i++) {
        if (node->children[i]->kind == TC_ADDRESS)
            locate(walk, tc_term_child(tc_term_child(term, i), 0));
        else
            evaluate(walk, tc_term_child(term, i));
    }
    if (!may_matter(walk, term))
        return;
    g_autoptr(GPtrArray) targets = targets_of(walk, term);
    for (guint i = 0; i < targets->len; i++)
        enter(walk, targets->pdata[i], term);
    if (targets->len || walk->unobserved)
        return;
    add_call(walk, term, NULL);
    if (!(node->flags & (TC_NODE_STATELESS | TC_NODE_ALLOCATES | TC_NODE_FREES)))
        note_effect(term.frame);
    g_autoptr(GPtrArray) held = tc_held_routines(walk->uses, term);
    for (guint i = 0; i < held->len; i++)
        enter(walk, held->pdata[i], tc_term_child(term, 0));
    TcProgram *program = tc_analysis_program(walk->uses->analysis);
    for (guint i = 0; i < node->count; i++) {
        const TcNode *argument = node->children[i];
        const TcRoutine *given =
            argument->kind == TC_CLOSURE ? tc_program_callee(program, argument) : NULL;
        if (given)
            enter(walk, given, tc_term_child(term, i));
        lend(walk, tc_term_child(term, i), node->flags);
    }
}

static gboolean is_caught(const Walk *walk, const TcNode *throw)
{
    g_autofree char *types = g_strconcat("\n", throw->text, NULL);
    for (guint i = 0; i < walk->tries->len; i++) {
        const TcNode *try = walk->tries->pdata[i];
        for (guint k = 1; k < try->count; k++) {
            g_autofree char *caught = g_strconcat("\n", try->children[k]->text, "\n", NULL);
            if (!try->children[k]->text || strstr(types, caught))
                return TRUE;
        }
    }
    return FALSE;
}

static void annotate(Walk *walk, TcTerm term)
{
    const TcNode *node = term.node;
    if (tc_node_is_annotation(node, "lock_acquire")) {
        g_ptr_array_add(walk->uses->locks, g_memdup2(&(TcOccurrence){term.frame->routine, node},
                                                     sizeof(TcOccurrence)));
        walk->uses->nested_lock = walk->locks ? node : walk->uses->nested_lock;
    }
    walk->locks += tc_node_is_annotation(node, "lock_acquire");
    walk->locks -= walk->locks && tc_node_is_annotation(node, "lock_release");
    walk->unobserved += tc_node_is_annotation(node, "disable_observation_push") ||
                        tc_node_is_annotation(node, "record_allocation");
    walk->unobserved -=
        walk->unobserved && (tc_node_is_annotation(node, "disable_observation_pop") ||
                             tc_node_is_annotation(node, "record_deallocation"));
}

/* An address that goes to a local pointer is followed from there, and is not kept. */
static gboolean is_kept(Walk *walk, TcTerm address)
{
    const TcNode *value = address.node, *user = value->parent;
    for (; (user->kind == TC_BINARY || user->kind == TC_CONVERT) && is_pointer(user);
         user = user->parent)
        value = user;
    if (user->kind != TC_ASSIGN && user->kind != TC_DECLARE)
        return user->kind == TC_COMPOUND || (user->kind == TC_CHOICE && value->position);
    const TcSymbol *target = (user->kind == TC_ASSIGN ? user->children[0] : user)->symbol;
    return !target || !tc_is_local(walk->uses, target, address.frame);
}

static void follow_address(Walk *walk, TcTerm address)
{
    if (!is_pointer(address.node) || !is_kept(walk, address))
        return;
    TcPath path = tc_path_behind(walk->uses, address);
    if (path.symbol && !tc_path_is_indirect(&path))
        add(walk, (TcUse){path, address, .is_inquiry = TRUE, .escapes = TRUE});
}

static void evaluate_loop(Walk *walk, TcTerm loop)
{
    static const guint order[] = {0, 1, 3, 2};
    for (gsize i = 0; i < G_N_ELEMENTS(order); i++) {
        TcTerm part = tc_term_child(loop, order[i]);
        (part.node->kind == TC_ADDRESS ? locate : evaluate)(
            walk, part.node->kind == TC_ADDRESS ? tc_term_child(part, 0) : part);
    }
}

static void evaluate(Walk *walk, TcTerm term)
{
    const TcNode *node = term.node;
    switch (node->kind) {
    case TC_NAME:
    case TC_ELEMENT:
    case TC_MEMBER:
    case TC_POINTEE:
        locate(walk, term);
        touch(walk, term, (TcUse){0});
        follow_address(walk, term);
        return;
    case TC_ADDRESS:
        locate(walk, tc_term_child(term, 0));
        follow_address(walk, term);
        return;
    case TC_INQUIRY:
        for (guint i = 0; i < node->count; i++)
            touch(walk, tc_term_child(term, i),
                  (TcUse){.is_inquiry = !node->children[i]->type.is_container});
        return;
    case TC_ASSIGN:
        assign(walk, term);
        return;
    case TC_DECLARE:
        if (node->count && node->symbol->key)
            g_array_append_val(walk->uses->statics, term);
        if (!node->count || node->symbol->key)
            return;
        evaluate(walk, tc_term_child(term, 0));
        if (!(node->symbol->flags & TC_SYMBOL_REFERENCE))
            add(walk, (TcUse){tc_path_of(walk->uses, term), term, .writes = TRUE});
        return;
    case TC_CALL:
        call(walk, term);
        return;
    case TC_LOOP:
        evaluate_loop(walk, term);
        return;
    case TC_ANNOTATION:
        annotate(walk, term);
        return;
    case TC_DIRECTIVE:
        if (!g_regex_match_simple(
                "^\\s*(end\\s*)?(simd|declare|threadprivate|atomic|critical|flush)", node->text,
                G_REGEX_CASELESS, 0))
            walk->uses->directive = node;
        return;
    case TC_OPAQUE:
        for (guint i = 0; i < node->count; i++)
            lend(walk, tc_term_child(term, i), 0);
        g_array_append_val(walk->uses->escaping, term);
        return;
    case TC_TRY:
        g_ptr_array_add(walk->tries, (gpointer)node);
        evaluate(walk, tc_term_child(term, 0));
        g_ptr_array_remove_index(walk->tries, walk->tries->len - 1);
        break;
    case TC_THROW:
        if (!is_caught(walk, node))
            g_array_append_val(walk->uses->escaping, term);
        break;
    default:
        break;
    }
    for (guint i = node->kind == TC_TRY; i < node->count; i++)
        (node->kind == TC_BLOCK || (node->kind == TC_IF && i) ? run : evaluate)(
            walk, tc_term_child(term, i));
}

static void free_frame(gpointer frame)
{
    g_ptr_array_unref(((TcFrame *)frame)->callers);
    g_free(frame);
}

TcUses *tc_uses_new(TcAnalysis *analysis, const TcUseQuery *query)
{
    TcUses *uses = g_new(TcUses, 1);
    *uses = (TcUses){.analysis = analysis,
                     .bodies = query->bodies,
                     .uses = g_ptr_array_new_with_free_func(g_free),
                     .calls = g_ptr_array_new_with_free_func(g_free),
                     .escaping = g_array_new(FALSE, FALSE, sizeof(TcTerm)),
                     .statics = g_array_new(FALSE, FALSE, sizeof(TcTerm)),
                     .locks = g_ptr_array_new_with_free_func(g_free),
                     .frames = g_ptr_array_new_with_free_func(free_frame)};
    uses->home = tc_frame_new(uses, query->routine, (TcTerm){0});
    g_autoptr(GHashTable) alike =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GPtrArray) tries = g_ptr_array_new();
    TcStatements all = query->statements;
    g_autofree guint8 *dead_ends =
        query->only ? NULL : tc_flow_dead_ends(tc_analysis_flow(analysis, query->routine), all);
    Walk walk = {uses, query, alike, tries, dead_ends, 0, 0, 0};
    for (const TcNode *statement = all.first; statement && tc_statements_hold(all, statement);
         statement = tc_node_following(statement))
        run(&walk, (TcTerm){statement, uses->home});
    return uses;
}

void tc_uses_free(TcUses *uses)
{
    g_ptr_array_unref(uses->uses);
    g_ptr_array_unref(uses->calls);
    g_array_unref(uses->escaping);
    g_array_unref(uses->statics);
    g_ptr_array_unref(uses->frames);
    g_ptr_array_unref(uses->locks);
    g_free(uses);
}
