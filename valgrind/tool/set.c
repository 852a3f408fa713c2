#include "valgrind/tool/set.h"

#include "valgrind/tool/table.h"

typedef struct {
    UInt rest, newest, size;
} Set;

static LIST(Set) sets;
static LIST(UWord) sums; /* of the members' hashes, which is the same in any order */
static Table ids;

/* The members of one set, since a walk through a large one is slow. */
static LIST(UInt) marks;
static UInt marked_set, mark;

UInt set_count(void)
{
    return sets.length;
}

UInt set_size(UInt set)
{
    return set ? sets.at[set - 1].size : 0;
}

UInt set_newest(UInt set)
{
    return sets.at[set - 1].newest;
}

UInt set_rest(UInt set)
{
    return sets.at[set - 1].rest;
}

static void mark_member(UInt member)
{
    while (marks.length <= member)
        APPEND(marks, 0);
    marks.at[member] = mark;
}

static Bool holds(UInt set, UInt member)
{
    if (set != marked_set) {
        marked_set = set;
        for (mark++; set; set = set_rest(set))
            mark_member(set_newest(set));
    }
    return marked_set && member < marks.length && marks.at[member] == mark;
}

UInt set_with(UInt set, UInt member)
{
    if (set_size(set) == SET_MOST_MEMBERS)
        return set;
    UWord sum = (set ? sums.at[set - 1] : 0) + table_mix(table_mix(member, 1), member);
    if (set == marked_set && holds(set, member))
        return set;
    UInt result = table_get(&ids, sum, set_size(set));
    if (!result) {
        if (holds(set, member))
            return set;
        APPEND(sets, (Set){set, member, set_size(set) + 1});
        APPEND(sums, sum);
        table_put(&ids, sum, set_size(set), result = sets.length);
    }
    if (set && set == marked_set) {
        marked_set = result;
        mark_member(member);
    }
    return result;
}

UInt set_union(UInt first, UInt second)
{
    if (set_size(first) < set_size(second))
        return set_union(second, first);
    for (UInt left = first == second ? 0 : second; left && set_size(first) < SET_MOST_MEMBERS;
         left = set_rest(left))
        first = set_with(first, set_newest(left));
    return first;
}

UInt set_intersection(UInt first, UInt second)
{
    if (first == second)
        return first;
    UInt common = 0;
    for (UInt left = first ? second : 0; left; left = set_rest(left))
        if (holds(first, set_newest(left)))
            common = set_with(common, set_newest(left));
    return common;
}

Bool set_overlaps(UInt first, UInt second)
{
    while (second && !holds(first, set_newest(second)))
        second = set_rest(second);
    return second != 0;
}
