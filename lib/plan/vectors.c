#include "lib/plan/vectors.h"

static gboolean may_be_real(const TcVariableVerdict *variable)
{
    return variable->kind != TC_KIND_INTEGER && variable->kind != TC_KIND_LOGICAL;
}

/* A lane's copy of a structure would lack the members that the loop does not set. */
static gboolean is_number(const TcVariableVerdict *variable)
{
    return variable->kind >= TC_KIND_INTEGER && variable->kind <= TC_KIND_LOGICAL;
}

/* The compiler leaves such a loop scalar in the serial build too. It will not reorder reals, but
 * for Fortran's MIN and MAX. */
static gboolean prevents_vectors(const TcVariableVerdict *variable, TcDialect dialect)
{
    return variable->class == TC_CLASS_ATOMIC || variable->class == TC_CLASS_ORDERED ||
           variable->class == TC_CLASS_SAFE || variable->real_bytes ||
           (variable->class == TC_CLASS_REDUCTION &&
            (variable->rank || (variable->operation >= TC_OP_MAXIMUM &&
                                !tc_dialect_is_fortran(dialect) && may_be_real(variable))));
}

/* `simd` gives each lane a scalar of its own, but all lanes would share a thread's other copies. */
static gboolean bears_lanes(const TcVariableVerdict *variable)
{
    switch (variable->class) {
    case TC_CLASS_SHARED:
    case TC_CLASS_INDEX:
    case TC_CLASS_LINEAR:
        return TRUE;
    case TC_CLASS_PRIVATE:
        return !variable->rank && !variable->copy && !variable->copies_in &&
               variable->bytes <= 2 * sizeof(double);
    case TC_CLASS_LASTPRIVATE:
        return !variable->rank && !variable->copy && is_number(variable);
    case TC_CLASS_REDUCTION:
        return !variable->copy && !may_be_real(variable);
    default:
        return FALSE;
    }
}

TcVectorLoss tc_choose_vectors(TcPlannedSite *site, const TcPlace *timed)
{
    const TcVerdict *verdict = site->verdict;
    site->adds_simd = FALSE;
    if (verdict->loops->len != 1 || verdict->task_blocks->len || site->collapses)
        return TC_KEEPS_VECTORS;
    const TcVectorFacts *loop = &((const TcPlacement *)verdict->loops->pdata[0])->vectors;
    gboolean bears_simd = !verdict->gaps->len && !loop->sets_scalar_in_branch;
    TC_EACH (const TcVariableVerdict, variable, verdict->variables) {
        if (prevents_vectors(variable, ((const TcPlacement *)verdict->loops->pdata[0])->dialect))
            return TC_KEEPS_VECTORS;
        bears_simd &= bears_lanes(variable);
    }
    if (loop->keeps_task)
        return TC_LOSES_VECTORS;
    /* With no lanes the binary tells nothing: the annotation was outside the loop, or it has calls.
     */
    if (!loop->may_fit ||
        !(timed->lanes ? timed->needs_known_count : loop->is_plain && loop->has_constant_count))
        return TC_KEEPS_VECTORS;
    site->adds_simd = bears_simd;
    return bears_simd                 ? TC_KEEPS_VECTORS
           : loop->has_constant_count ? TC_LOSES_VECTORS
                                      : TC_LOSES_MEASURED_VECTORS;
}

/* gcc's vect-max-version-for-alias-checks. */
enum { MOST_OVERLAP_TESTS = 10 };

/* gcc makes no test for a loop that has another in it. */
static gboolean would_be_scalar(const TcInnerLoop *inner, const TcVectorisedLoop *serial)
{
    return serial->testing == TC_CANNOT_TEST
               ? inner->overlaps || !inner->has_literal_count
               : serial->testing == TC_NEEDS_NO_TEST &&
                     inner->overlaps > (inner->holds_loop ? 0 : MOST_OVERLAP_TESTS);
}

/* The innermost that has its line, or NULL. */
static TcInnerLoop *source_of(const TcVerdict *verdict, const TcVectorisedLoop *serial)
{
    g_autofree char *mark = g_strdup_printf(" %u ", serial->mark);
    TcInnerLoop *innermost = NULL;
    TC_EACH (TcInnerLoop, inner, verdict->inner_loops)
        if (inner->is_call == serial->is_in_callee && inner->marks && strstr(inner->marks, mark))
            innermost = inner;
    return innermost;
}

double tc_choose_inner_vectors(TcPlannedSite *site, const TcSite *timed, TcSiteSamples *samples)
{
    g_autoptr(GArray) vectorised = tc_place_vector_loops(timed->place);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    double added = 0;
    g_ptr_array_set_size(site->simd_loops, 0);
    g_ptr_array_set_size(site->copied_in, 0);
    for (guint i = 0; i < vectorised->len; i++) {
        const TcVectorisedLoop *serial = &g_array_index(vectorised, TcVectorisedLoop, i);
        TcInnerLoop *inner = source_of(site->verdict, serial);
        if (!inner || (serial->testing == TC_ONLY_SUMS && inner->holds_loop) ||
            !g_hash_table_add(seen, inner))
            continue;
        site->collapses &= !inner->is_next_level;
        if (!timed->place->built_by_gcc)
            continue;
        gboolean needs_simd = would_be_scalar(inner, serial);
        double lanes = (double)serial->vector_bytes / MAX(inner->element_bytes, 1);
        if (inner->stays_scalar || (needs_simd && !inner->to_vectorise->len)) {
            added += tc_site_loop_share(samples, timed, serial->line) * MAX(lanes - 1, 0);
            continue;
        }
        if (needs_simd)
            g_ptr_array_add(site->simd_loops, inner);
        if (site->verdict->loops->len == 1)
            g_ptr_array_extend(site->copied_in, inner->copied_in, NULL, NULL);
    }
    return added;
}

gboolean tc_task_slows_loop(const TcPlannedSite *site, const TcPlace *timed)
{
    const GPtrArray *loops = site->verdict->loops;
    return timed->lanes || (loops->len && ((const TcPlacement *)loops->pdata[0])->vectors.is_plain);
}
