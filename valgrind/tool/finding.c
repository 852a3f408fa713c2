#include "valgrind/tool/finding.h"

#include "valgrind/tool/context.h"
#include "valgrind/tool/log.h"
#include "valgrind/tool/set.h"
#include "valgrind/tool/table.h"

typedef struct {
    enum check_order order;
    Touch first, second;
    UWord count, logged_count, occasion;
} Finding;

UWord finding_occasion = 1;

static LIST(Finding) findings;
static LIST(UInt) changed;
static Table ids;

UInt finding_count(UInt site, enum check_order order, Touch first, Touch second)
{
    UWord kind = (UWord)site << 2 | order, pair = (UWord)first.context << 32 | second.context;
    UInt id = table_get(&ids, kind, pair);
    if (!id) {
        APPEND(findings, (Finding){order, first, second, 0, 0, 0});
        table_put(&ids, kind, pair, id = findings.length);
    }
    Finding *finding = &findings.at[id - 1];
    if (finding->occasion == finding_occasion)
        return 2 * id + 1;
    finding->occasion = finding_occasion;
    if (finding->count++ == finding->logged_count && finding->logged_count)
        APPEND(changed, id);
    return 2 * id + 1;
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
    UInt member = set_greatest(set);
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
