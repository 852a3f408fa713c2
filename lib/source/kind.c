#include "lib/source/kind.h"

#include <string.h>

static const TcKind kinds[] = {
    {.name = "site_begin", .member = "SiteBegin", .named = TRUE},
    {.name = "site_end", .member = "SiteEnd"},
    {.name = "task_begin", .member = "TaskBegin", .named = TRUE},
    {.name = "task_end", .member = "TaskEnd"},
    {.name = "iteration_task", .member = "IterationTask", .named = TRUE},
    {.name = "lock_acquire", .member = "LockAcquire"},
    {.name = "lock_release", .member = "LockRelease"},
    {.name = "aggregate_task", .member = "AggregateTask"},
    {.name = "record_allocation", .member = "RecordAllocation", .c_only = TRUE},
    {.name = "record_deallocation", .member = "RecordDeallocation", .c_only = TRUE},
    {.name = "induction_uses", .member = "InductionUses"},
    {.name = "reduction_uses", .member = "ReductionUses"},
    {.name = "observe_uses", .member = "ObserveUses"},
    {.name = "clear_uses", .member = "ClearUses"},
    {.name = "disable_observation_push", .member = "DisableObservationPush", .bare = TRUE},
    {.name = "disable_observation_pop", .member = "DisableObservationPop", .bare = TRUE},
    {.name = "disable_collection_push", .member = "DisableCollectionPush", .bare = TRUE},
    {.name = "disable_collection_pop", .member = "DisableCollectionPop", .bare = TRUE},
};

const TcKind *tc_kind_by_name(const char *name, gsize length)
{
    for (const TcKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
        if (strlen(kind->name) == length && g_ascii_strncasecmp(kind->name, name, length) == 0)
            return kind;
    return NULL;
}

const TcKind *tc_kind_by_member(const char *member, gsize length)
{
    for (const TcKind *kind = kinds; kind < kinds + G_N_ELEMENTS(kinds); kind++)
        if (strlen(kind->member) == length && memcmp(kind->member, member, length) == 0)
            return kind;
    return NULL;
}
