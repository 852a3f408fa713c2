#include "valgrind/tool/site.h"

#include "valgrind/tool/clock.h"
#include "valgrind/tool/log.h"

enum { LONGEST_NAME = 4096, FLUSH_MILLISECONDS = 200, INSTANCES_FLUSHED_AT_ONCE = 100 };

Bool site_samples_instances;

static LIST(Site *) sites;
static Table known;

static SizeT name_length(const Event *begin)
{
    if (!begin->name)
        return 0;
    if (!(begin->naming & threadcast_named_in_fortran))
        return VG_(strnlen)(begin->name, LONGEST_NAME);
    SizeT length = begin->size;
    while (length && begin->name[length - 1] == ' ')
        length--;
    return length;
}

Site *site_of(const Event *begin)
{
    SizeT length = name_length(begin);
    UWord name = begin->line;
    for (SizeT i = 0; i < length; i++)
        name = table_mix(name, begin->name[i]);
    Site *site = (Site *)table_get(&known, (UWord)begin->code, name);
    if (site)
        return site;
    site = NEW(Site);
    APPEND(sites, site);
    *site = (Site){.id = sites.length,
                   .code = (Addr)begin->code,
                   .line = begin->line,
                   .naming = begin->naming,
                   .name = VG_(calloc)("threadcast", length + 1, 1),
                   .file = VG_(strdup)("threadcast", begin->file ? begin->file : "")};
    VG_(memcpy)(site->name, begin->name, length);
    table_put(&known, site->code, name, (UWord)site);
    return site;
}

/* The gaps grow by half, so one instance in the last third of a run is checked, and about 50 of a
 * billion. The extra step keeps them from falling in with a period. */
Bool site_is_due(Site *site)
{
    if (++site->begun < site->next_to_check && site_samples_instances)
        return False;
    site->next_to_check = site->begun + site->begun / 2 + (site->begun > 4 && site->finished % 2);
    return True;
}

void site_log(const Site *site)
{
    if (!log_lacks(CHECK_SITE, site->id))
        return;
    UWord code = log_code(site->code);
    log_text(site->file, VG_(strlen)(site->file));
    log_text(site->name, VG_(strlen)(site->name));
    LOG(CHECK_SITE, site->id, code, site->line, site->naming, VG_(strlen)(site->file));
    log_flush();
}

static void log_tally(const Site *site, const Instance *unfinished)
{
    UWord tasks = unfinished ? unfinished->tasks : 0;
    LOG(CHECK_TALLY, site->id, site->finished, unfinished != NULL, site->tasks + tasks,
        site->most_tasks, site->doubts);
}

void site_doubt(Site *site, UInt doubt)
{
    if (!(doubt & ~site->doubts))
        return;
    site->doubts |= doubt;
    site_log(site);
    log_tally(site, NULL);
    log_flush();
}

/* A record for each instance would fill the disk. */
void site_log_tally(const Site *site, const Instance *unfinished)
{
    static UInt next_flush;
    if (unfinished || site->finished <= INSTANCES_FLUSHED_AT_ONCE) {
        log_tally(site, unfinished);
    } else if (clock_milliseconds() >= next_flush) {
        next_flush = clock_milliseconds() + FLUSH_MILLISECONDS;
        site_log_tallies();
    } else {
        return;
    }
    finding_log_counts();
    log_flush();
}

void site_log_tallies(void)
{
    for (UInt i = 0; i < sites.length; i++)
        if (sites.at[i]->finished > INSTANCES_FLUSHED_AT_ONCE)
            log_tally(sites.at[i], NULL);
    finding_log_counts();
}

void site_forget_tallies(void)
{
    for (UInt i = 0; i < sites.length; i++) {
        Site *site = sites.at[i];
        site->begun = site->next_to_check = site->finished = site->tasks = site->most_tasks = 0;
        site->doubts = 0;
    }
}
