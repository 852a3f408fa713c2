#include "lib/model/locks.h"

#include <math.h>

/* For the named locks of a step together. Locks that are drawn need more, to even out chance. */
enum { NAMED_HOLDS = 64, DRAWN_HOLDS = (TC_STEP_HOLDS - NAMED_HOLDS) / TRACE_NESTINGS };

typedef enum { OUTERMOST, MIDDLE, INNERMOST } Level;

typedef struct {
    TcLockUses step;
    double seconds, tasks;
    guint most;
    gboolean has_outer_lock;
    TcHold *holds;
    guint count;
} Plan;

static void mix(TcLockUses *step);

static void add_use(TcLockUses *step, TcLockUse use)
{
    if (step->is_mixed && !use.is_common)
        use.lock = TC_MIXED_LOCKS;
    for (TcLockUse *known = step->uses; known < step->uses + step->count; known++) {
        if (known->lock != use.lock || known->nesting != use.nesting)
            continue;
        known->held += use.held;
        known->acquisitions += use.acquisitions;
        return;
    }
    if (step->count < TC_STEP_LOCKS) {
        step->uses[step->count++] = use;
        return;
    }
    mix(step);
    add_use(step, use);
}

static void mix(TcLockUses *step)
{
    TcLockUses named = *step;
    *step = (TcLockUses){.is_mixed = TRUE};
    for (guint i = 0; i < named.count; i++)
        add_use(step, named.uses[i]);
}

void tc_lock_uses_add(TcLockUses *step, const TcLockUse *uses, guint count, double from, double to)
{
    for (guint i = 0; i < count; i++) {
        TcLockUse use = uses[i];
        /* Whole acquisitions, so that a lock that few tasks take stays so. Different locks go to
         * different tasks, but nested ones stay together. */
        double shift = use.nesting ? 0.5 : (i + 0.5) / count,
               taken =
                   floor(to * use.acquisitions + shift) - floor(from * use.acquisitions + shift);
        if (taken <= 0)
            continue;
        use.held *= taken / use.acquisitions;
        use.acquisitions = taken;
        add_use(step, use);
    }
}

/* With no lock around it in this step, an inner lock is like any other. */
static Level level_of(const Plan *plan, guint nesting)
{
    return !plan->has_outer_lock || !(nesting & TRACE_INSIDE_LOCK) ? OUTERMOST
           : nesting & TRACE_AROUND_LOCK                           ? MIDDLE
                                                                   : INNERMOST;
}

static guint count_events(const Plan *plan, const TcLockUse *use, double wanted, guint most)
{
    guint room = use->lock >= TC_MIXED_LOCKS ? DRAWN_HOLDS : NAMED_HOLDS / plan->step.count;
    return (guint)CLAMP(round(wanted), 1, CLAMP(most, 1, room));
}

static void add_hold(Plan *plan, const TcLockUse *use, double start, guint events)
{
    plan->holds[plan->count++] = (TcHold){.start = start,
                                          .seconds = fmin(use->held, plan->seconds) / events,
                                          .acquisitions = use->acquisitions / events,
                                          .lock = use->lock,
                                          .nesting = use->nesting,
                                          .is_drawn = use->lock >= TC_MIXED_LOCKS};
}

/* How far into its span a use is best held, from 0 to 1. Locks that are taken somewhere in the same
 * stretch go one after another, as far as they fit. */
static double place_in_span(const Plan *plan, const TcLockUse *use, double span)
{
    const TcLockUses *step = &plan->step;
    double before = 0, after = 0, room = span - use->held;
    for (const TcLockUse *other = step->uses; other < step->uses + step->count; other++)
        if (other != use && other->first < use->last && use->first < other->last &&
            level_of(plan, other->nesting) == OUTERMOST)
            *(other < use ? &before : &after) += other->held;
    double slack = fmax(room - before - after, 0), all = before + slack + after;
    return all > 0 ? (before + slack / 2) / all : 0;
}

static void spread_over_span(Plan *plan, const TcLockUse *use)
{
    guint events = count_events(plan, use, use->acquisitions / fmax(plan->tasks, 1), plan->most);
    double seconds = plan->seconds, held = fmin(use->held, seconds);
    double span = fmax(held, (use->last - use->first) * seconds);
    double from = fmin(use->first * seconds, seconds - span);
    double lead = (span - held) * place_in_span(plan, use, span);
    for (guint i = 0; i < events; i++)
        add_hold(plan, use, from + (i * span + lead) / events, events);
}

/* True for a single hold that was timed, so that its span is the hold itself. */
static gboolean has_known_place(const Plan *plan, const TcLockUse *use)
{
    return plan->tasks <= 1 && use->acquisitions == 1 &&
           (use->last - use->first) * plan->seconds <= use->held + 1e-3 * plan->seconds;
}

/* Places are rounded, which may put a hold just outside the one that it was taken in. */
static double nearest_inside(const Plan *plan, const guint *hosts, guint count, double start)
{
    double nearest = INFINITY;
    for (guint i = 0; i < count; i++) {
        const TcHold *host = &plan->holds[hosts[i]];
        double inside = CLAMP(start, host->start, host->start + host->seconds);
        nearest = fabs(inside - start) < fabs(nearest - start) ? inside : nearest;
    }
    return count ? nearest : start;
}

/* Deals the holds of one level in turn to those of the level around it. */
static void spread_inside(Plan *plan, Level level)
{
    guint hosts[TC_STEP_HOLDS], host_count = 0;
    double host_acquisitions = 0;
    for (Level around = level; !host_count && around-- > OUTERMOST;) {
        for (guint i = 0; i < plan->count; i++) {
            const TcHold *hold = &plan->holds[i];
            if (hold->nesting & TRACE_AROUND_LOCK && level_of(plan, hold->nesting) == around) {
                hosts[host_count++] = i;
                host_acquisitions += hold->acquisitions;
            }
        }
    }
    const TcLockUse *first_use = plan->step.uses, *end = first_use + plan->step.count;
    for (const TcLockUse *use = first_use; use < end; use++)
        if (level_of(plan, use->nesting) == level && has_known_place(plan, use))
            add_hold(plan, use, nearest_inside(plan, hosts, host_count, use->first * plan->seconds),
                     1);
    guint first = plan->count;
    for (const TcLockUse *use = first_use; host_count && use < end; use++) {
        if (level_of(plan, use->nesting) != level || has_known_place(plan, use))
            continue;
        guint events = count_events(plan, use, host_count * use->acquisitions / host_acquisitions,
                                    MAX(plan->most, host_count));
        for (guint i = 0; i < events; i++)
            add_hold(plan, use, 0, events);
    }
    for (guint i = 0, count = plan->count - first; i < count; i++) {
        const TcHold *host = &plan->holds[hosts[i % host_count]];
        TcHold *hold = &plan->holds[first + i];
        guint round = i / host_count, rounds = (count + host_count - 1) / host_count;
        double room = host->seconds / rounds;
        hold->start = host->start + round * room + fmax(room - hold->seconds, 0) / 2;
    }
}

/* Holds that start together stay outermost first. */
static void sort_holds(TcHold *holds, guint count)
{
    for (guint i = 1; i < count; i++) {
        TcHold hold = holds[i];
        guint at = i;
        for (; at && holds[at - 1].start > hold.start; at--)
            holds[at] = holds[at - 1];
        holds[at] = hold;
    }
}

/* Moves the outermost holds apart, if they fit one after another as they did in the program. */
static void separate_holds(Plan *plan)
{
    double held = 0, free_at = 0, limit = plan->seconds;
    for (guint i = 0; i < plan->count; i++)
        held += plan->holds[i].seconds;
    if (plan->count < 2 || held > plan->seconds * (1 + 1e-9))
        return;
    sort_holds(plan->holds, plan->count);
    for (TcHold *hold = plan->holds; hold < plan->holds + plan->count; hold++) {
        hold->start = fmax(hold->start, free_at);
        free_at = hold->start + hold->seconds;
    }
    for (guint i = plan->count; i-- > 0;)
        limit = plan->holds[i].start =
            fmax(fmin(plan->holds[i].start, limit - plan->holds[i].seconds), 0);
}

static void count_inner_holds(TcHold *outer, const TcHold *end)
{
    for (const TcHold *next = outer + 1; next < end && next->nesting != TRACE_AROUND_LOCK &&
                                         next->start <= outer->start + outer->seconds;
         next++)
        if (next->nesting & TRACE_INSIDE_LOCK)
            outer->inside = (guint16)(next - outer);
}

guint tc_holds_plan(const TcLockUses *step, double seconds, double tasks, guint most, TcHold *holds)
{
    Plan plan = {.step = *step, .seconds = seconds, .tasks = tasks, .most = most, .holds = holds};
    gboolean nested_locks_vary = FALSE;
    for (const TcLockUse *use = step->uses; use < step->uses + step->count; use++) {
        plan.has_outer_lock |= use->nesting == TRACE_AROUND_LOCK;
        nested_locks_vary |= use->nesting && use->acquisitions < floor(tasks);
    }
    /* Which of them went together is lost, so the magnified task takes one of each level. */
    if (nested_locks_vary && step->count > 2)
        mix(&plan.step);
    for (const TcLockUse *use = plan.step.uses; use < plan.step.uses + plan.step.count; use++)
        if (level_of(&plan, use->nesting) == OUTERMOST)
            spread_over_span(&plan, use);
    separate_holds(&plan);
    for (Level level = MIDDLE; plan.has_outer_lock && level <= INNERMOST; level++)
        spread_inside(&plan, level);
    sort_holds(holds, plan.count);
    for (TcHold *hold = holds; plan.has_outer_lock && hold < holds + plan.count; hold++)
        if (hold->nesting & TRACE_AROUND_LOCK)
            count_inner_holds(hold, holds + plan.count);
    return plan.count;
}
