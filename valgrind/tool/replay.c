#include "valgrind/tool/replay.h"

#include "valgrind/tool/context.h"
#include "valgrind/tool/memory.h"
#include "valgrind/tool/state.h"
#include "valgrind/tool/trace.h"

#define EPOCH (1UL << 40) /* above every address that Valgrind gives out */

/* What a target does to a cell depends only on its state, and on how its tasks stand to the running
 * one. So that is worked out once. */
typedef struct {
    UWord tag; /* a hash of all that it depends on */
    UInt state;
    UInt sets_writer, keeps_reader, sets_reader; /* masks */
    Bundle *found;
} Transition;

enum { TRANSITION_BITS = 18 };

Addr replay_errno;

static Transition *transitions;
static LIST(Bundle *) found_lately;

void replay_new_epoch(Replay *replay)
{
    static UWord last;
    if (!(last += EPOCH)) {
        last = EPOCH;
        segment_forget_seen();
    }
    replay->epoch = last;
}

static void set_salt(Replay *replay)
{
    replay->salt = table_mix(table_mix(replay->site, replay->locks), !replay->task);
    replay_new_epoch(replay);
}

void replay_start(Replay *replay, UInt level, UInt site, UInt locks)
{
    if (!transitions)
        transitions = memory_map(sizeof *transitions << TRANSITION_BITS);
    replay->level = level;
    replay->site = site;
    replay->locks = locks;
    replay->task = replay->tasks = 0;
    replay->open_tasks.length = replay->omissions.length = replay->hits.length = 0;
    set_salt(replay);
}

/* What a task did before it began the running one came first, also with threads. */
static Bool is_ancestor(const Replay *replay, UInt task)
{
    UInt low = 0, high = replay->open_tasks.length;
    while (high - low > 1) {
        UInt middle = (low + high) / 2;
        *(replay->open_tasks.at[middle].number <= task ? &low : &high) = middle;
    }
    return high && replay->open_tasks.at[low].number == task;
}

static Bool runs_beside(const void *data, UInt task)
{
    const Replay *replay = data;
    return task && task != replay->task && !is_ancestor(replay, task);
}

static UInt users_number(const void *data, UInt task)
{
    const Replay *replay = data;
    for (UInt i = replay->omissions.length; i-- > 0;)
        if (task >= replay->omissions.at[i].first)
            return task + replay->omissions.at[i].behind;
    return task;
}

void replay_omit(Replay *replay, UInt count)
{
    UInt first = replay->tasks - count + 1;
    if (!replay->omissions.length || LAST(replay->omissions).first < first) {
        UInt behind = replay->omissions.length ? LAST(replay->omissions).behind : 0;
        APPEND(replay->omissions, (Omission){first, behind});
    }
    LAST(replay->omissions).behind += count;
}

static Transition work_out(const Replay *replay, const Cell *cell, const Target *target,
                           UInt caller)
{
    Visitor visitor = {replay->site, replay->task, replay->locks,
                       runs_beside,  users_number, replay};
    Visit visit = {*state_at(cell->state), cell->writer, cell->reader, 0};
    EACH (const Access *, access, target->accesses)
        ((*access)->writes ? state_write : state_read)(&visit, &visitor,
                                                       context_of(caller, (*access)->code));
    return (Transition){.state = state_id(&visit.state),
                        .sets_writer = -(visit.writer == replay->task),
                        .keeps_reader = -(visit.reader && visit.reader != replay->task),
                        .sets_reader = -(visit.reader == replay->task),
                        .found = visit.found ? finding_bundle(visit.found) : NULL};
}

/* Each has two places, so that two busy ones seldom drive each other out. */
__attribute__((noinline)) static const Transition *find_transition(const Replay *replay,
                                                                   const Cell *cell,
                                                                   const Target *target,
                                                                   UInt caller, UWord tag)
{
    UWord place = tag >> (64 - TRANSITION_BITS);
    if (transitions[place ^ 1].tag == tag)
        return &transitions[place ^ 1];
    if (transitions[place].tag)
        transitions[place ^ 1] = transitions[place];
    transitions[place] = work_out(replay, cell, target, caller);
    transitions[place].tag = tag;
    return &transitions[place];
}

__attribute__((noinline)) static void note_found(Bundle *bundle)
{
    APPEND(found_lately, bundle);
}

static UWord salt_for(const Replay *replay, UInt caller)
{
    return replay->salt + caller * 0xd6e8feb86659fd93UL;
}

ALWAYS_INLINE void apply(const Replay *replay, Cell *cell, const Target *target, UInt caller,
                         Bool nests)
{
    UInt task = replay->task, writer = cell->writer, reader = cell->reader;
    UWord key =
        32UL * cell->state + (writer == task) + 2UL * (writer + 1 == task) + 4UL * (reader == task);
    if (nests)
        key += 8 * is_ancestor(replay, writer) + 16 * is_ancestor(replay, reader);
    UWord tag = salt_for(replay, caller) + target->salt + key * 0x9e3779b97f4a7c15UL;
    const Transition *transition = &transitions[tag >> (64 - TRANSITION_BITS)];
    if (LIKELY_FALSE(transition->tag != tag))
        transition = find_transition(replay, cell, target, caller, tag);
    *cell = (Cell){transition->state, writer ^ ((writer ^ task) & transition->sets_writer),
                   (reader & transition->keeps_reader) | (task & transition->sets_reader)};
    if (transition->found && LIKELY_FALSE(!transition->found->hits++))
        note_found(transition->found);
}

static Bool are_equal(const Cell *a, const Cell *b)
{
    return a->state == b->state && a->writer == b->writer && a->reader == b->reader;
}

/* Neighbours that are alike change alike, and their findings count once. */
__attribute__((noinline)) static void touch_cells(Replay *replay, const Target *target, UInt caller,
                                                  Span span)
{
    Cell before = {.state = ~0U}, after = {0};
    for (Addr address = span.low; address < span.high;) {
        Chunk chunk = shadow_chunk(&replay->shadow, address, span.high - address);
        Addr end = LESSER(span.high, (address | (CHUNK_BYTES - 1)) + 1);
        Cell *cell = chunk_cell(chunk, address);
        for (const Cell *last = chunk_cell(chunk, end - 1); cell <= last; cell++) {
            if (!are_equal(cell, &before)) {
                before = *cell;
                apply(replay, cell, target, caller, replay->open_tasks.length > 1);
                after = *cell;
            }
            *cell = after;
        }
        address = end;
    }
}

ALWAYS_INLINE void touch(Replay *replay, Target *target, const UWord *record)
{
    Addr address = target_address(target, record);
    if (target->seen == address + replay->epoch)
        return;
    target->seen = address + replay->epoch;
    if (span_holds(replay->private_stack, address) || address == replay_errno)
        return;
    Chunk chunk = shadow_peek(&replay->shadow, address);
    if (LIKELY_TRUE(chunk && 1U << chunk_shift(chunk) == target->size &&
                    !(address & (target->size - 1)) && replay->open_tasks.length < 2))
        apply(replay, chunk_cell(chunk, address), target, header_number(*record), False);
    else
        touch_cells(replay, target, header_number(*record),
                    (Span){address, address + target->size});
}

/* For an access that no instruction of the program makes. */
#define LONE_TARGET(at, is_write)                                                                  \
    {                                                                                              \
        .salt = table_mix(table_mix(at, is_write), 1), .accesses = {                               \
            &(const Access *){&(Access){.code = (at), .writes = (is_write)}},                      \
            1,                                                                                     \
            1                                                                                      \
        }                                                                                          \
    }

typedef struct {
    const Replay *replay;
    const Target *target;
    UInt caller;
    Bool conflicts;
} Release;

static void release_cells(Cells cells, void *data)
{
    Release *release = data;
    const Replay *replay = release->replay;
    for (Cell *cell = cells.cell; cell < cells.end; cell++) {
        if (release->target &&
            (runs_beside(replay, cell->reader) || runs_beside(replay, cell->writer)))
            apply(replay, cell, release->target, release->caller, replay->open_tasks.length > 1);
        if (cell == cells.cell || cell->state != cell[-1].state)
            release->conflicts |= (state_at(cell->state)->use & CHECK_CONFLICT) != 0;
    }
}

static void count_findings(Replay *replay)
{
    EACH (Bundle *, bundle, found_lately) {
        Hits hits = {*bundle, (*bundle)->hits};
        (*bundle)->hits = 0;
        finding_count(hits);
        finding_keep(&replay->hits, hits);
    }
    found_lately.length = 0;
}

Bool replay_release(Replay *replay, Span span, UInt context, Addr code)
{
    Target write = LONE_TARGET(code, True);
    Release release = {replay, code ? &write : NULL, context, False};
    shadow_visit(&replay->shadow, span, release_cells, &release);
    if (release.conflicts)
        count_findings(replay);
    return release.conflicts;
}

static void begin_task(Replay *replay, Bool is_iteration)
{
    Bool was_in_task = replay->task != 0;
    if (is_iteration && was_in_task && LAST(replay->open_tasks).is_iteration)
        replay->open_tasks.length--;
    replay->task = replay->tasks += replay->tasks != ~0U;
    APPEND(replay->open_tasks, (Task){replay->task, is_iteration});
    (was_in_task ? replay_new_epoch : set_salt)(replay);
}

static void end_task(Replay *replay)
{
    replay->open_tasks.length -= replay->open_tasks.length > 0;
    replay->task = replay->open_tasks.length ? LAST(replay->open_tasks).number : 0;
    set_salt(replay);
}

static void free_block(Replay *replay, const UWord *record)
{
    Span span = {record[2], record[3]};
    if (replay_release(replay, span, header_number(*record), record[1]))
        replay->on_free(replay, &(Block){{span.low, record[4]}, record[5]});
    shadow_forget(&replay->shadow, span);
    replay_new_epoch(replay);
}

__attribute__((noinline)) static void take_event(Replay *replay, const UWord *record)
{
    RecordKind kind = header_segment(*record)->kind;
    UInt number = header_number(*record);
    if (kind <= RECORD_TASK_END) {
        if (number == replay->level && kind == RECORD_TASK_END)
            end_task(replay);
        else if (number == replay->level)
            begin_task(replay, kind == RECORD_ITERATION);
    } else if (kind == RECORD_LOCKS) {
        replay->locks = number;
        set_salt(replay);
    } else if (kind == RECORD_FREE) {
        free_block(replay, record);
    } else if (replay->tasks && !span_holds(replay->private_stack, record[2]) &&
               record[2] != replay_errno) {
        Target target = LONE_TARGET(record[1], kind == RECORD_WRITE);
        touch_cells(replay, &target, number, (Span){record[2], record[3]});
    }
}

void replay_records(Replay *replay, const UWord *record, const UWord *end)
{
    for (Segment *segment; record < end; record += segment->words) {
        segment = header_segment(*record);
        Addr frame = record[segment->frame_word] & segment->frame_mask;
        Target **targets = segment->moving;
        if (segment->seen != frame + replay->epoch) {
            if (segment->kind != RECORD_ACCESSES) {
                take_event(replay, record);
                continue;
            }
            if (LIKELY_FALSE(segment->reached_in != replay->site))
                segment_log_reached(segment, replay->site);
            if (LIKELY_FALSE(!replay->tasks))
                continue;
            segment->seen = frame + replay->epoch;
            targets = span_holds(replay->private_stack, frame + segment->frame_low) &&
                              span_holds(replay->private_stack, frame + segment->frame_high)
                          ? segment->outside_frame
                          : segment->all;
        }
        for (; *targets; targets++)
            touch(replay, *targets, record);
    }
    count_findings(replay);
}
