#include "valgrind/tool/coverage.h"

#include "valgrind/tool/access.h"
#include "valgrind/tool/log.h"

enum { NO_SITES = 1 };

UWord coverage_sites;

static UWord open_sites;

void coverage_sites_changed(void)
{
    open_sites = NO_SITES;
    for (UInt i = 0; i < checked_count; i++)
        if (!i || checked[i]->site != checked[i - 1]->site)
            open_sites = table_mix(open_sites, checked[i]->site->id);
}

void coverage_set_blind(Bool blind)
{
    coverage_sites = blind && open_sites ? NO_SITES : open_sites;
}

void coverage_note(Segment *segment)
{
    if (!segment->ran_in)
        LOG_ONCE(CHECK_CODE, log_code(segment->code.low), segment->code.high - segment->code.low);
    segment->ran_in = coverage_sites;
    for (UInt i = 0; coverage_sites != NO_SITES && i < checked_count; i++) {
        UInt site = checked[i]->site->id;
        if (log_lacks(CHECK_REACHED, table_mix(site, (UWord)segment)))
            for (UInt k = 0; k < segment->access_count; k++)
                LOG_ONCE(CHECK_REACHED, site, log_code(segment->accesses[k].code),
                         segment->accesses[k].stores_outside_frame);
    }
}

void coverage_note_call(Addr code, Addr target)
{
    if (access_blinds.other_thread || access_blinds.annotation_stack)
        return;
    for (UInt i = 0; i < checked_count; i++) {
        UInt site = checked[i]->site->id;
        if (log_lacks(CHECK_REACHED, table_mix(table_mix(site, code), target)))
            LOG(CHECK_REACHED, site, log_code(code), False, log_code(target));
    }
}
