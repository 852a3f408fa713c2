#include "valgrind/tool/summary.h"

#include "valgrind/tool/history.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/mappings.h"
#include "valgrind/tool/pointers.h"
#include "valgrind/tool/region.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/state.h"

#include <pub_tool_vki.h>

/* Past the first number of runs in a region, they are joined if neither has a conflict or if the
 * same code touched both; past the second, always. Each kind of conflict keeps one exact run. */
enum { CROWDED_RUNS = 1000, OVERCROWDED_RUNS = 20000 };

/* A site whose instances each touch other bytes would log without end. Past this many runs with no
 * conflict, new ones are widened to whole pages. */
enum { MOST_HARMLESS_RUNS = 50000 };

typedef enum { SUMMARY_FINISHED, SUMMARY_SO_FAR, SUMMARY_DEAD } SummaryKind;

typedef struct {
    Span span;
    UInt use, history;
    Region region;
} Run;

typedef struct {
    const Instance *instance;
    SummaryKind kind;
    const Block *freed;
    Effects effects;
    Run run;
    UWord count; /* of the runs in this region */
    Table counts, kinds;
    Bool keeps_run_exact;
    LIST(Run) written; /* outside the stack */
    Bool has_news, shares_storage, has_new_shared_storage;
} Summary;

static Bool outlives_frames(const Region *region)
{
    return region->kind == CHECK_STATIC || region->kind == CHECK_HEAP;
}

static Span whole_pages(const Run *run)
{
    return (Span){GREATER(VG_PGROUNDDN(run->span.low), run->region.extent.low),
                  LESSER(VG_PGROUNDUP(run->span.high), run->region.extent.high)};
}

static Bool log_run(Site *site, Run run, Bool is_placed)
{
    UWord history = finding_log_set(run.history), origin = run.region.origin;
    Bool is_harmless = !(run.use & CHECK_CONFLICT);
    if (is_placed && is_harmless && site->harmless_runs > MOST_HARMLESS_RUNS &&
        !LOG_HAS(CHECK_RUN, site->id, run.region.id, run.span.low - origin,
                 run.span.high - run.span.low, run.use, history)) {
        run.span = whole_pages(&run);
        run.use |= CHECK_BLURRED | (run.use & CHECK_WRITTEN ? CHECK_SKIPPED : 0);
    }
    Bool is_new =
        LOG_ONCE(CHECK_RUN, site->id, run.region.id, is_placed ? run.span.low - origin : 0,
                 is_placed ? run.span.high - run.span.low : 1, run.use, history);
    site->harmless_runs += is_new && is_harmless;
    return is_new;
}

static void finish_run(Summary *summary)
{
    Run run = summary->run;
    if (!run.history)
        return;
    summary->run.history = 0;
    Bool conflicts = (run.use & CHECK_CONFLICT) != 0;
    Bool crowded = ++summary->count > (conflicts ? OVERCROWDED_RUNS : CROWDED_RUNS);
    /* Without its place, one record will do for many blocks. */
    Bool is_placed =
        run.region.kind != CHECK_ELSEWHERE && !(run.region.kind == CHECK_HEAP && crowded);
    if (set_size(run.history) == SET_MOST_MEMBERS)
        run.use |= CHECK_INCOMPLETE;
    if (run.region.kind == CHECK_ELSEWHERE && summary->instance->has_more_frames)
        run.use |= CHECK_BLURRED;
    Bool is_new = log_run(summary->instance->site, run, is_placed);
    summary->has_news |= is_new;
    if (!outlives_frames(&run.region) || !(run.use & CHECK_WRITTEN))
        return;
    if (run.region.kind == CHECK_HEAP && is_new)
        LOG_ONCE(CHECK_BLOCK, summary->instance->site->id, run.region.id, 0,
                 run.region.extent.high - run.region.extent.low);
    summary->shares_storage |= conflicts;
    summary->has_new_shared_storage |= conflicts && is_new;
    if (summary->kind != SUMMARY_DEAD && (conflicts || !crowded || run.region.kind == CHECK_STATIC))
        APPEND(summary->written, run);
}

static Bool was_skipped_since(const Summary *summary, const Cell *cell)
{
    return summary->instance->backlog->replay.tasks - cell->writer >
           (summary->kind != SUMMARY_FINISHED);
}

static UInt use_of(const Summary *summary, const Cell *cell)
{
    const State *state = state_at(cell->state);
    UInt use = state->use;
    if (use & CHECK_WRITTEN && use & CHECK_EXPOSED)
        use |= CHECK_UPDATED;
    if (use & CHECK_WRITTEN && was_skipped_since(summary, cell))
        use |= CHECK_SKIPPED;
    if (use & CHECK_CONFLICT && state->locks)
        use ^= CHECK_CONFLICT | CHECK_LOCKED;
    return use;
}

static Bool must_join(const Summary *summary, UInt history, UInt use)
{
    const Run *run = &summary->run;
    if (!run->history || summary->count <= CROWDED_RUNS || summary->keeps_run_exact)
        return False;
    return !((run->use | use) & CHECK_CONFLICT) || summary->count > OVERCROWDED_RUNS ||
           set_overlaps(run->history, history);
}

static void enter_region(Summary *summary, Addr address)
{
    Region *region = &summary->run.region;
    finish_run(summary);
    if (region->id)
        table_put(&summary->counts, region->id, 0, summary->count + 1);
    *region =
        summary->freed ? region_of_block(summary->freed) : region_of(summary->instance, address);
    if (region->kind == CHECK_ELSEWHERE)
        mappings_check_alias(address);
    if (region->kind == CHECK_HEAP && summary->kind == SUMMARY_FINISHED)
        APPEND(summary->effects.blocks, (Block){region->extent, region->context});
    summary->count = GREATER(table_get(&summary->counts, region->id, 0), 1) - 1;
}

static void add_cell(Summary *summary, const Cell *cell, Span bytes)
{
    Run *run = &summary->run;
    UInt use = use_of(summary, cell), history = history_set(state_at(cell->state)->history);
    if (run->history == history && run->use == use && run->span.high == bytes.low &&
        bytes.low < run->region.extent.high) {
        run->span.high = bytes.high;
        return;
    }
    if (!span_holds(run->region.extent, bytes.low))
        enter_region(summary, bytes.low);
    Bool is_new_conflict = use & CHECK_CONFLICT && table_add(&summary->kinds, history, use);
    if (!is_new_conflict && must_join(summary, history, use)) {
        run->use |= CHECK_BLURRED | use |
                    (run->span.high != bytes.low && use & CHECK_WRITTEN ? CHECK_SKIPPED : 0);
        run->span.high = bytes.high;
        run->history = set_union(run->history, history);
    } else {
        finish_run(summary);
        *run = (Run){bytes, use, history, run->region};
        summary->keeps_run_exact = is_new_conflict;
    }
}

/* Neighbours that are alike only lengthen the run. */
static void add_cells(Cells cells, void *data)
{
    Summary *summary = data;
    Run *run = &summary->run;
    for (const Cell *cell = cells.cell, *first; cell < cells.end;) {
        if (!(first = cell++)->state)
            continue;
        Addr low = cells.address + (first - cells.cell) * cells.width;
        add_cell(summary, first, (Span){low, low + cells.width});
        Bool was_skipped = was_skipped_since(summary, first);
        UWord room = (run->region.extent.high - low + cells.width - 1) / cells.width;
        const Cell *end = room < (UWord)(cells.end - first) ? first + room : cells.end;
        if (cells.are_regular && was_skipped_since(summary, end - 1) == was_skipped)
            cell = end;
        while (cell < end && cell->state == first->state &&
               was_skipped_since(summary, cell) == was_skipped)
            cell++;
        run->span.high = low + (cell - first) * cells.width;
    }
}

static void log_pointers_to_conflicts(const Summary *summary)
{
    LIST(Span) targets = {0};
    EACH (const Run, run, summary->written)
        if (run->use & CHECK_CONFLICT)
            APPEND(targets, run->region.kind == CHECK_HEAP ? run->region.extent : run->span);
    pointers_log_static(summary->instance, targets.at, targets.length);
    VG_(free)(targets.at);
}

/* Only scratch needs watching, and that shows by a conflict unless there is just one task. */
static void choose_watches(Summary *summary)
{
    Site *site = summary->instance->site;
    site->shares_storage |= summary->shares_storage;
    EACH (const Run, run, summary->written) {
        Span span = site->harmless_runs > MOST_HARMLESS_RUNS ? whole_pages(run) : run->span;
        if (site->shares_storage || summary->instance->tasks == 1)
            APPEND(summary->effects.watched,
                   (Watched){run->span, site->id, run->region.id, run->region.origin});
        else
            LOG_ONCE(CHECK_UNWATCHED, site->id, run->region.id, span.low - run->region.origin,
                     span.high - span.low);
    }
}

static Effects log_cells(Summary summary, Span span)
{
    const Instance *instance = summary.instance;
    shadow_visit(&instance->backlog->replay.shadow, span, add_cells, &summary);
    finish_run(&summary);
    if (summary.has_news && summary.kind != SUMMARY_DEAD)
        pointers_log_frame(instance);
    if (summary.has_new_shared_storage && summary.kind != SUMMARY_DEAD)
        log_pointers_to_conflicts(&summary);
    if (summary.kind == SUMMARY_FINISHED)
        choose_watches(&summary);
    VG_(free)(summary.written.at);
    table_clear(&summary.counts);
    table_clear(&summary.kinds);
    return summary.effects;
}

Effects summary_log_finished(const Instance *instance)
{
    return log_cells((Summary){.instance = instance, .kind = SUMMARY_FINISHED}, ALL_MEMORY);
}

void summary_log_so_far(const Instance *instance)
{
    log_cells((Summary){.instance = instance, .kind = SUMMARY_SO_FAR}, ALL_MEMORY);
}

void summary_log_dead(const Instance *instance, Span span, const Block *block)
{
    log_cells((Summary){.instance = instance, .kind = SUMMARY_DEAD, .freed = block}, span);
}

void summary_watch(const Effects *effects)
{
    EACH (const Watched, watched, effects->watched)
        watch_add(*watched);
}

void summary_free_effects(Effects *effects)
{
    VG_(free)(effects->watched.at);
    VG_(free)(effects->blocks.at);
}
