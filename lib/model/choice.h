/* Compares schedules for a site and recommends one. */
#pragma once

#include "lib/model/site.h"

typedef struct {
    TcSchedule schedule;
    double speedup;
} TcCandidate;

/* Appends the best of each kind of schedule to `compared`, if it is given. Without it the search
 * stops as soon as nothing could be clearly better. */
TcSchedule tc_choose_schedule(TcSiteModel *model, const TcSite *site, const TcSetting *setting,
                              guint threads, GArray *compared);
