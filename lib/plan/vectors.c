#include "lib/plan/vectors.h"

#include "lib/source/vector_loop.h"

static gboolean is_real(const TcVariableVerdict *variable)
{
    return !variable->type ||
           g_regex_match_simple("float|double|real", variable->type, G_REGEX_CASELESS, 0);
}

/* The compiler leaves such a loop scalar in the serial build too. It will not reorder reals, but
 * for Fortran's MIN and MAX. */
static gboolean prevents_vectors(const TcVariableVerdict *variable, TcDialect dialect)
{
    return variable->class == TC_CLASS_ATOMIC || variable->class == TC_CLASS_ORDERED ||
           variable->class == TC_CLASS_SAFE || variable->real_bytes ||
           (variable->class == TC_CLASS_REDUCTION &&
            (variable->rank || (variable->operation >= TC_OP_MAXIMUM &&
                                !tc_dialect_is_fortran(dialect) && is_real(variable))));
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
    case TC_CLASS_LASTPRIVATE:
        return !variable->rank && !variable->copy && variable->bytes <= 2 * sizeof(double) &&
               (variable->class == TC_CLASS_LASTPRIVATE || !variable->copies_in);
    case TC_CLASS_REDUCTION:
        return !variable->copy && !is_real(variable);
    default:
        return FALSE;
    }
}

gboolean tc_choose_vectors(TcPlannedSite *site, const TcPlace *timed)
{
    const TcVerdict *verdict = site->verdict;
    site->adds_simd = FALSE;
    if (verdict->loops->len != 1 || verdict->task_blocks->len || site->collapses)
        return FALSE;
    const TcPlacement *loop = verdict->loops->pdata[0];
    /* With no lanes, the binary tells nothing: the annotation was outside the loop, or it has
     * calls. */
    if (timed->lanes ? !timed->needs_known_count || !loop->vector_fit
                     : loop->vector_fit != TC_FITS_VECTORS)
        return FALSE;
    gboolean bears_simd = !verdict->gaps->len && !loop->sets_scalar_in_branch;
    TC_EACH (const TcVariableVerdict, variable, verdict->variables) {
        if (prevents_vectors(variable, loop->dialect))
            return FALSE;
        bears_simd &= bears_lanes(variable);
    }
    site->adds_simd = bears_simd;
    return !bears_simd;
}
