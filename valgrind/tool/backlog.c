#include "valgrind/tool/backlog.h"

/* Comparing shorter ones would cost more than it saves. */
enum { LONG_TASK_WORDS = 1024 };

enum { MOST_STARTS = 100000 };

static Backlog *levels[CHECK_MOST_OPEN_INSTANCES];
static UInt level_count;

static void replay_all(Backlog *backlog)
{
    replay_records(&backlog->replay, backlog->replayed, trace_head());
    backlog->replayed = trace_head();
    backlog->has_replayed = backlog->replay.tasks > 0;
}

static void stop_waiting(Backlog *backlog)
{
    if (backlog->period || backlog->waits_for_end)
        backlog->task_count = backlog->period = backlog->repeated = backlog->waits_for_end = 0;
}

static Bool waits(const Backlog *backlog)
{
    return backlog->waits_for_end || backlog->period;
}

/* An instance goes on waiting only while it starts as an earlier one did. */
static void compare_start(Backlog *backlog)
{
    static Table starts;
    UWord length = trace_length() - backlog->start;
    if (length < backlog->next_comparison)
        return;
    backlog->next_comparison = 2 * length;
    if (starts.used > MOST_STARTS)
        table_clear(&starts);
    if (table_add(&starts, backlog->digest.lanes[0], backlog->digest.lanes[1]) &&
        backlog->waits_for_end)
        stop_waiting(backlog);
}

static void digest_piece(void)
{
    Digest piece = trace_cut();
    for (UInt i = 0; i < level_count; i++) {
        Backlog *backlog = levels[i];
        digest_add(&backlog->digest, piece.lanes[0], piece.lanes[1]);
        compare_start(backlog);
        if (backlog->task_count)
            digest_add(&backlog->tasks[backlog->task_count - 1].digest, piece.lanes[0],
                       piece.lanes[1]);
    }
}

/* The trace is replayed while it is in the processor's cache, and its room is then used again. */
static void replay_if_due(void)
{
    Bool is_due = trace_is_nearly_full(), can_rewind = True;
    for (UInt i = 0; is_due && i < level_count; i++)
        stop_waiting(levels[i]);
    for (UInt i = 0; i < level_count; i++)
        is_due |= !waits(levels[i]) && trace_head() - levels[i]->replayed >= TRACE_PIECE_WORDS;
    for (UInt i = 0; i < level_count; i++) {
        if (is_due && !waits(levels[i]))
            replay_all(levels[i]);
        can_rewind &= levels[i]->replayed == trace_head();
    }
    if (!can_rewind)
        return;
    trace_rewind();
    for (UInt i = 0; i < level_count; i++)
        levels[i]->replayed = trace_head();
}

void backlog_cut(void)
{
    digest_piece();
    replay_if_due();
}

static Bool fits(UWord words)
{
    return words < TRACE_WORDS - 4 * TRACE_PIECE_WORDS;
}

Backlog *backlog_open(UInt site, UInt locks, UWord last_words)
{
    backlog_cut();
    if (!levels[level_count])
        levels[level_count] = NEW(Backlog);
    Backlog *backlog = levels[level_count];
    replay_start(&backlog->replay, level_count++, site, locks);
    backlog->replayed = trace_head();
    backlog->start = backlog->task_start = trace_length();
    backlog->digest = (Digest){{site, locks}};
    backlog->waits_for_end = last_words && fits(last_words);
    backlog->next_comparison = TRACE_PIECE_WORDS;
    backlog->only_iterates = True;
    backlog->is_disturbed = backlog->has_replayed = False;
    backlog->task_count = backlog->period = backlog->repeated = 0;
    return backlog;
}

void backlog_close(void)
{
    shadow_clear(&levels[--level_count]->replay.shadow);
}

void backlog_settle(Backlog *backlog)
{
    stop_waiting(backlog);
    replay_all(backlog);
}

void backlog_disturb(Backlog *backlog)
{
    backlog_settle(backlog);
    backlog->is_disturbed = True;
    backlog->task_count = 0;
    replay_new_epoch(&backlog->replay);
}

/* After two periods alike, a third would leave the cells as they are but for the tasks' numbers. */
static void look_for_period(Backlog *backlog)
{
    const PastTask *end = backlog->tasks + backlog->task_count;
    for (UInt period = 1; 2 * period <= backlog->task_count; period++) {
        const PastTask *first = end - period, *task = first;
        while (task < end && digests_match(task->digest, (task - period)->digest))
            task++;
        if (task < end || !fits(trace_length() - first->start))
            continue;
        backlog->period = period;
        backlog->period_hits.length = 0;
        for (UInt i = 0; i < backlog->replay.hits.length; i++) {
            Hits hits = backlog->replay.hits.at[i];
            hits.hits -= i < first->hits_before.length ? first->hits_before.at[i].hits : 0;
            if (hits.hits)
                APPEND(backlog->period_hits, hits);
        }
        return;
    }
}

static void take_awaited_task(Backlog *backlog)
{
    const PastTask *task = &backlog->tasks[--backlog->task_count];
    if (!digests_match(task->digest, (task - backlog->period + backlog->repeated)->digest)) {
        backlog_settle(backlog);
        return;
    }
    if (++backlog->repeated < backlog->period)
        return;
    backlog->repeated = 0;
    backlog->replayed = trace_head();
    replay_omit(&backlog->replay, backlog->period);
    EACH (const Hits, hits, backlog->period_hits) {
        finding_count(*hits);
        finding_keep(&backlog->replay.hits, *hits);
    }
}

static void remember_task(Backlog *backlog)
{
    if (!backlog->period && backlog->task_count == 2 * LONGEST_PERIOD) {
        PastTask oldest = backlog->tasks[0];
        VG_(memmove)(backlog->tasks, backlog->tasks + 1, --backlog->task_count * sizeof oldest);
        backlog->tasks[backlog->task_count] = oldest;
    }
    PastTask *task = &backlog->tasks[backlog->task_count++];
    task->digest = (Digest){{0}};
    task->start = trace_length();
    task->hits_before.length = 0;
    for (UInt i = 0; !backlog->period && i < backlog->replay.hits.length; i++)
        APPEND(task->hits_before, backlog->replay.hits.at[i]);
}

/* Where the trace is cut must follow from its records alone, or repeats would not match. */
void backlog_next_task(Backlog *backlog, Bool is_iteration)
{
    UWord start = backlog->task_start;
    Bool is_first = start == backlog->start;
    backlog->task_start = trace_length() + is_first;
    backlog->only_iterates &= is_iteration;
    if (LIKELY_TRUE(!is_first && backlog->task_start < start + LONG_TASK_WORDS) ||
        !backlog->only_iterates) {
        if (backlog->period)
            stop_waiting(backlog);
        backlog->task_count = 0;
        return;
    }
    digest_piece();
    if (backlog->period) {
        take_awaited_task(backlog);
    } else if (!backlog->waits_for_end) {
        replay_all(backlog);
        look_for_period(backlog);
    }
    replay_if_due();
    if (!backlog->waits_for_end)
        remember_task(backlog);
}
