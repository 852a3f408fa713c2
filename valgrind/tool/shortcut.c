#include "valgrind/tool/shortcut.h"

#include "valgrind/tool/access.h"

#include <pub_tool_transtab.h>

static Table places;
static LIST(Event *) events;

Event *shortcut_at(Addr code)
{
    Event *event = (Event *)table_get(&places, code, 0);
    return event && event->code ? event : NULL;
}

void shortcut_learn(const Event *event)
{
    if (event->naming & threadcast_tail_called || shortcut_at((Addr)event->code))
        return;
    APPEND(events, NEW(Event));
    *LAST(events) = *event;
    table_put(&places, (Addr)event->code, 0, (UWord)LAST(events));
    VG_(discard_translations_safely)((Addr)event->code - 1, 1, "threadcast");
}

UWord shortcut_take(Event *event, Addr stack)
{
    if (!checked_count || access_is_blind())
        return False;
    event->stack = (const void *)stack;
    if (event->kind == threadcast_task_end)
        instance_task_end();
    else if (instance_task_needs_frames(event))
        return False;
    else
        instance_task_begin(event);
    return True;
}

void shortcut_forget(Span unmapped)
{
    EACH (Event *, event, events)
        if (span_holds(unmapped, (Addr)(*event)->code))
            (*event)->code = NULL;
}
