/* ITT's domains, string handles and clocks. libittnotify.a makes some itself, so the layouts are
 * fixed and only the names can be relied on. */
#pragma once

#include "annotate/itt_guest.h"

struct itt_domain {
    int enabled;
    const char *name;
    void *reserved[4];
};

struct itt_string {
    const char *name;
    void *reserved[4];
};

struct itt_clock_info {
    uint64_t frequency, base;
};

typedef void itt_clock_reader(struct itt_clock_info *info, void *data);

struct itt_clock {
    struct itt_clock_info info;
    itt_clock_reader *read;
    void *data;
    void *reserved[3];
};

/* In nanoseconds. With no clock it is ITT_NO_TIME. */
static inline uint64_t tcr_itt_own_time(const struct itt_clock *clock, uint64_t timestamp)
{
    uint64_t frequency = clock ? clock->info.frequency : 0;
    if (!frequency || timestamp == ITT_NO_TIME)
        return ITT_NO_TIME;
    return timestamp / frequency * 1000000000u +
           (uint64_t)((double)(timestamp % frequency) * 1e9 / (double)frequency);
}

static inline const char *tcr_itt_domain_name(const struct itt_domain *domain)
{
    return domain && domain->name ? domain->name : "";
}

static inline const char *tcr_itt_string_name(const struct itt_string *string)
{
    return string && string->name ? string->name : "";
}
