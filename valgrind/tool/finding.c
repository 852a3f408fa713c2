#include "valgrind/tool/finding.h"

#include "valgrind/tool/context.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/table.h"

typedef struct {
    enum check_order order;
    Touch first, second;
    UWord count, logged_count;
    Bool is_novel;
} Finding;

static LIST(Finding) findings;
static LIST(UInt) changed;

UInt finding_of(UInt site, enum check_order order, Touch first, Touch second)
{
    static Table ids, roles;
    UWord kind = (UWord)site << 2 | order, pair = (UWord)first.context << 32 | second.context;
    UInt id = table_get(&ids, kind, pair);
    if (!id) {
        Bool first_is_new = table_add(&roles, kind, 2UL * first.context),
             second_is_new = table_add(&roles, kind, 2UL * second.context + 1);
        APPEND(findings, (Finding){order, first, second, 0, 0, first_is_new || second_is_new});
        table_put(&ids, kind, pair, id = findings.length);
    }
    return id;
}

Bool finding_is_novel(UInt finding)
{
    return findings.at[finding - 1].is_novel;
}

Bundle *finding_bundle(UInt set)
{
    static Table bundles;
    Bundle *bundle = (Bundle *)table_get(&bundles, set, 0);
    if (!bundle) {
        bundle = VG_(perm_malloc)(sizeof *bundle, _Alignof(Bundle));
        *bundle = (Bundle){.set = set};
        table_put(&bundles, set, 0, (UWord)bundle);
    }
    return bundle;
}

void finding_count(Hits hits)
{
    for (UInt left = hits.bundle->set; left; left = set_rest(left)) {
        Finding *finding = &findings.at[set_newest(left) - 1];
        if (finding->logged_count && finding->count == finding->logged_count)
            APPEND(changed, set_newest(left));
        finding->count += hits.hits;
    }
}

void finding_keep(HitList *list, Hits hits)
{
    Bundle *bundle = hits.bundle;
    if (bundle->place < list->length && list->at[bundle->place].bundle == bundle) {
        list->at[bundle->place].hits += hits.hits;
        return;
    }
    bundle->place = list->length;
    APPEND(*list, hits);
}

static void log_finding(UInt id)
{
    Finding *finding = &findings.at[id - 1];
    finding->logged_count = finding->count;
    LOG(CHECK_FINDING, id, finding->order, context_log(finding->first.context),
        context_log(finding->second.context), finding->first.task, finding->second.task,
        finding->count);
}

UInt finding_log_set(UInt set)
{
    if (!set || !log_lacks(CHECK_SET, set))
        return set;
    UInt member = set_newest(set);
    if (member % 2 == 0)
        context_log(member / 2);
    else if (log_lacks(CHECK_FINDING, member / 2))
        log_finding(member / 2);
    LOG(CHECK_SET, set, finding_log_set(set_rest(set)), member);
    return set;
}

void finding_log_counts(void)
{
    for (; changed.length; changed.length--)
        log_finding(LAST(changed));
}
