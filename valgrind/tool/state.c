#include "valgrind/tool/state.h"

#include "valgrind/tool/history.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/table.h"

static LIST(State) states;

const State *state_at(UInt id)
{
    static const State untouched;
    return id ? &states.at[id - 1] : &untouched;
}

UInt state_id(const State *state)
{
    static Table ids;
    UWord contexts = (UWord)state->write << 32 | state->read,
          rest = table_mix((UWord)state->history << 32 | state->locks, 0) + state->use;
    UInt id = table_get(&ids, contexts, rest);
    if (!id) {
        APPEND(states, *state);
        table_put(&ids, contexts, rest, id = states.length);
    }
    return id;
}

static void meet(Visit *visit, const Visitor *visitor, enum check_order order, Touch earlier,
                 UInt context)
{
    if (!visitor->runs_beside(visitor->data, earlier.task))
        return;
    earlier.task = visitor->number(visitor->data, earlier.task);
    UInt finding = finding_of(visitor->site, order, earlier,
                              (Touch){visitor->number(visitor->data, visitor->task), context});
    visit->found = set_with(visit->found, finding);
    visit->state.history = history_with_finding(visit->state.history, visitor->site, finding);
    visit->state.use |= CHECK_CONFLICT;
}

static void meet_locks(State *state, UInt held)
{
    state->locks =
        state->use & (CHECK_WRITTEN | CHECK_EXPOSED) ? set_intersection(state->locks, held) : held;
}

void state_write(Visit *visit, const Visitor *visitor, UInt context)
{
    State *state = &visit->state;
    UInt task = visitor->task;
    if (task || visit->reader || visit->writer)
        meet_locks(state, visitor->locks);
    state->history = history_with_context(state->history, visitor->site, context);
    meet(visit, visitor, CHECK_WRITE_AFTER_READ, (Touch){visit->reader, state->read}, context);
    meet(visit, visitor, CHECK_WRITE_AFTER_WRITE, (Touch){visit->writer, state->write}, context);
    if (task && visit->writer != task && visit->writer != task - 1)
        state->use |= CHECK_SKIPPED;
    state->use |= task ? CHECK_WRITTEN : CHECK_OWN_WROTE;
    state->write = task ? context : 0;
    visit->writer = task;
    state->read = visit->reader = 0;
}

void state_read(Visit *visit, const Visitor *visitor, UInt context)
{
    State *state = &visit->state;
    UInt task = visitor->task;
    state->history = history_with_context(state->history, visitor->site, context);
    if (!task && !visit->writer) {
        state->use |= CHECK_OWN_SAW;
        return;
    }
    meet_locks(state, visitor->locks);
    if (visit->writer != task) {
        state->use |= task ? CHECK_EXPOSED : CHECK_OWN_READ;
        meet(visit, visitor, CHECK_READ_AFTER_WRITE, (Touch){visit->writer, state->write}, context);
    }
    if (task && visit->reader != task && !visitor->runs_beside(visitor->data, visit->reader)) {
        visit->reader = task;
        state->read = context;
    }
}
