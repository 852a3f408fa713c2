#include "valgrind/tool/history.h"

#include "valgrind/tool/finding.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/table.h"

#define POOL (1U << 31)

/* Once a site has made the first number of sets, its large ones are pooled; past the second, all
 * that are not tiny. */
enum { MANY_SETS = 50000, TOO_MANY_SETS = 100000, LARGE_SET = 16, TINY_SET = 2 };

enum { ROOMY_SET = 64 };

typedef struct {
    UInt set, joined; /* the pool that it has become part of, or itself */
} Pool;

static LIST(Pool) pools;

static UInt whole_pool(UInt index)
{
    while (pools.at[index].joined != index)
        index = pools.at[index].joined = pools.at[pools.at[index].joined].joined;
    return index;
}

UInt history_set(UInt history)
{
    return history & POOL ? pools.at[whole_pool(history - POOL)].set : history;
}

/* Pairs grow as the square of the statements, and must not crowd those out. */
static Bool is_worth_room(UInt set, UInt member)
{
    return member % 2 == 0 || set_size(set) < ROOMY_SET || finding_is_novel(member / 2);
}

static UInt *sets_made_for(UInt site)
{
    static LIST(UInt) counts;
    while (counts.length <= site)
        APPEND(counts, 0);
    return &counts.at[site];
}

static UInt with(UInt history, UInt site, UInt member)
{
    if (!is_worth_room(history_set(history), member))
        return history;
    if (!(history & POOL)) {
        UInt before = set_count(), set = set_with(history, member);
        *sets_made_for(site) += set_count() - before;
        return set;
    }
    UInt index = whole_pool(history - POOL);
    pools.at[index].set = set_with(pools.at[index].set, member);
    return POOL + index;
}

static UInt join_pool(UInt history, UInt site, UInt context)
{
    static Table of_contexts;
    if (!table_get(&of_contexts, site, context)) {
        APPEND(pools, (Pool){set_with(0, 2 * context), pools.length});
        table_put(&of_contexts, site, context, pools.length);
    }
    UInt index = whole_pool(table_get(&of_contexts, site, context) - 1);
    UInt more = pools.at[index].set, fewer = history_set(history);
    if (set_size(more) < set_size(fewer))
        more = fewer, fewer = pools.at[index].set;
    for (UInt left = fewer == more ? 0 : fewer; left; left = set_rest(left))
        more = is_worth_room(more, set_newest(left)) ? set_with(more, set_newest(left)) : more;
    pools.at[index].set = more;
    if (history & POOL)
        pools.at[whole_pool(history - POOL)].joined = index;
    return POOL + index;
}

UInt history_with_context(UInt history, UInt site, UInt context)
{
    UInt count = *sets_made_for(site);
    if (history & POOL ||
        (count > MANY_SETS && set_size(history) >= (count > TOO_MANY_SETS ? TINY_SET : LARGE_SET)))
        return join_pool(history, site, context);
    return with(history, site, 2 * context);
}

UInt history_with_finding(UInt history, UInt site, UInt finding)
{
    return with(history, site, 2 * finding + 1);
}
