#include "valgrind/tool/summary.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/mappings.h"
#include "valgrind/tool/pointers.h"
#include "valgrind/tool/region.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/watch.h"

/* Past the first number of runs in a region, they are joined if neither has a conflict or if the
 * same code touched both; past the second, always. Each kind of conflict keeps one exact run. */
enum { CROWDED_RUNS = 1000, OVERCROWDED_RUNS = 20000 };

typedef struct {
    Span span;
    UInt use, history;
    Region region;
} Run;

typedef struct {
    const Instance *instance;
    SummaryKind kind;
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

static void finish_run(Summary *summary)
{
    Run run = summary->run;
    if (!run.history)
        return;
    summary->run.history = 0;
    Bool conflicts = (run.use & CHECK_CONFLICT) != 0;
    UWord offset = run.span.low - run.region.origin, size = run.span.high - run.span.low;
    Bool crowded = ++summary->count > (conflicts ? OVERCROWDED_RUNS : CROWDED_RUNS);
    if (run.region.kind == CHECK_ELSEWHERE || (run.region.kind == CHECK_HEAP && crowded))
        offset = 0, size = 1; /* one record will then do for many blocks */
    if (set_size(run.history) == SET_MOST_MEMBERS)
        run.use |= CHECK_INCOMPLETE;
    if (run.region.kind == CHECK_ELSEWHERE && summary->instance->has_more_frames)
        run.use |= CHECK_BLURRED;
    Bool is_new = LOG_ONCE(CHECK_RUN, summary->instance->site->id, run.region.id, offset, size,
                           run.use, finding_log_set(run.history));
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

static UInt use_of(const Summary *summary, const Cell *cell)
{
    UInt use = cell->use;
    if (use & CHECK_WRITTEN && use & CHECK_EXPOSED)
        use |= CHECK_UPDATED;
    if (use & CHECK_WRITTEN &&
        summary->instance->tasks - cell->write.task > (summary->kind != SUMMARY_FINISHED))
        use |= CHECK_SKIPPED;
    if (use & CHECK_CONFLICT && cell->locks)
        use ^= CHECK_CONFLICT | CHECK_LOCKED;
    return use;
}

static Bool must_join(const Summary *summary, const Cell *cell, UInt use)
{
    const Run *run = &summary->run;
    if (!run->history || summary->count <= CROWDED_RUNS || summary->keeps_run_exact)
        return False;
    return !((run->use | use) & CHECK_CONFLICT) || summary->count > OVERCROWDED_RUNS ||
           set_intersection(run->history, cell->history);
}

static void add_cell(Cell *cell, Span bytes, void *data)
{
    Summary *summary = data;
    Run *run = &summary->run;
    UInt use = use_of(summary, cell);
    if (run->history == cell->history && run->use == use && run->span.high == bytes.low &&
        bytes.low < run->region.extent.high) {
        run->span.high = bytes.high;
        return;
    }
    if (!span_holds(run->region.extent, bytes.low)) {
        finish_run(summary);
        table_put(&summary->counts, run->region.id, 0, summary->count + 1);
        run->region = region_of(summary->instance, bytes.low);
        if (run->region.kind == CHECK_ELSEWHERE)
            mappings_check_alias(bytes.low);
        summary->count = GREATER(table_get(&summary->counts, run->region.id, 0), 1) - 1;
    }
    Bool is_new_conflict = use & CHECK_CONFLICT && table_add(&summary->kinds, cell->history, use);
    if (!is_new_conflict && must_join(summary, cell, use)) {
        run->use |= CHECK_BLURRED | use |
                    (run->span.high != bytes.low && use & CHECK_WRITTEN ? CHECK_SKIPPED : 0);
        run->span.high = bytes.high;
        run->history = set_union(run->history, cell->history);
    } else {
        finish_run(summary);
        *run = (Run){bytes, use, cell->history, run->region};
        summary->keeps_run_exact = is_new_conflict;
    }
}

static void watch_written(const Summary *summary)
{
    for (UInt i = 0; i < summary->written.length; i++) {
        const Run *run = &summary->written.at[i];
        watch_add(summary->instance->site->id, run->region.id, run->region.origin, run->span);
    }
}

void summary_log(const Instance *instance, Span span, SummaryKind kind)
{
    Summary summary = {.instance = instance, .kind = kind};
    shadow_visit(instance->shadow, span, add_cell, &summary);
    finish_run(&summary);
    if (summary.has_news && kind != SUMMARY_DEAD)
        pointers_log_frame(instance);
    if (summary.has_new_shared_storage && kind != SUMMARY_DEAD) {
        LIST(Span) targets = {0};
        for (UInt i = 0; i < summary.written.length; i++) {
            const Run *run = &summary.written.at[i];
            if (run->use & CHECK_CONFLICT)
                APPEND(targets, run->region.kind == CHECK_HEAP ? run->region.extent : run->span);
        }
        pointers_log_static(instance, targets.at, targets.length);
        VG_(free)(targets.at);
    }
    if (summary.shares_storage && kind == SUMMARY_FINISHED)
        watch_written(&summary);
    VG_(free)(summary.written.at);
    table_clear(&summary.counts);
    table_clear(&summary.kinds);
}
