/* ITT's domains and string handles. libittnotify.a makes some itself, so the layouts are fixed and
 * only the names can be relied on. */
#pragma once

struct itt_domain {
    int enabled;
    const char *name;
    void *reserved[4];
};

struct itt_string {
    const char *name;
    void *reserved[4];
};

static inline const char *tcr_itt_domain_name(const struct itt_domain *domain)
{
    return domain && domain->name ? domain->name : "";
}

static inline const char *tcr_itt_string_name(const struct itt_string *string)
{
    return string && string->name ? string->name : "";
}
