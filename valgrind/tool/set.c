#include "valgrind/tool/set.h"

#include "valgrind/tool/table.h"

typedef struct {
    UInt rest, greatest, size;
} Set;

static LIST(Set) sets;
static Table additions;

UInt set_size(UInt set)
{
    return set ? sets.at[set - 1].size : 0;
}

UInt set_greatest(UInt set)
{
    return sets.at[set - 1].greatest;
}

UInt set_rest(UInt set)
{
    return sets.at[set - 1].rest;
}

UInt set_with(UInt set, UInt member)
{
    if (set && (set_greatest(set) == member || set_size(set) == SET_MOST_MEMBERS))
        return set;
    UInt result = table_get(&additions, set, member);
    if (result)
        return result;
    if (set && member < set_greatest(set)) {
        result = set_with(set_with(set_rest(set), member), set_greatest(set));
    } else {
        APPEND(sets, (Set){set, member, set_size(set) + 1});
        result = sets.length;
    }
    table_put(&additions, set, member, result);
    return result;
}

UInt set_union(UInt first, UInt second)
{
    for (UInt left = first == second ? 0 : second; left; left = set_rest(left))
        first = set_with(first, set_greatest(left));
    return first;
}

UInt set_intersection(UInt first, UInt second)
{
    if (first == second || !first || !second)
        return first == second ? first : 0;
    UInt a = set_greatest(first), b = set_greatest(second);
    UInt rest =
        set_intersection(a >= b ? set_rest(first) : first, b >= a ? set_rest(second) : second);
    return a == b ? set_with(rest, a) : rest;
}
