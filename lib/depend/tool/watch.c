#include "lib/depend/tool/watch.h"

#include "lib/depend/tool/log.h"

enum { MOST_WATCHES = 256, WIDEST_ACCESS = 32 };

typedef struct {
    Span span;
    UInt site, region;
    Addr origin;
    UWord bytes_left;
    UChar *overwritten; /* a bit for each byte */
} Watch;

UShort watch_filter[WATCH_SLOTS];
UInt watch_count;

static Watch watches[MOST_WATCHES];

static void change_filter(Span span, Int change)
{
    Addr first = span.low - WIDEST_ACCESS;
    UWord slots = ((span.high - 1) >> WATCH_SLOT_SHIFT) - (first >> WATCH_SLOT_SHIFT) + 1;
    for (UWord i = 0; i < LESSER(slots, WATCH_SLOTS); i++)
        watch_filter[(watch_slot(first) + i) % WATCH_SLOTS] += change;
}

static void drop(UInt index)
{
    change_filter(watches[index].span, -1);
    VG_(free)(watches[index].overwritten);
    watches[index] = watches[--watch_count];
}

static void log_read(const Watch *watch)
{
    if (LOG_ONCE(CHECK_READ_AFTER, watch->site, watch->region, watch->span.low - watch->origin,
                 watch->span.high - watch->span.low))
        log_flush();
}

void watch_add(UInt site, UInt region, Addr origin, Span span, Bool had_conflict)
{
    for (UInt i = watch_count; i-- > 0;)
        if (watches[i].site == site && watches[i].span.low >= span.low &&
            watches[i].span.high <= span.high)
            drop(i);
    Watch watch = {span, site, region, origin, span.high - span.low, NULL};
    if (watch_count >= (had_conflict ? MOST_WATCHES : MOST_WATCHES / 2)) {
        log_read(&watch);
        return;
    }
    watch.overwritten = VG_(calloc)("threadcast", watch.bytes_left / 8 + 1, 1);
    watches[watch_count++] = watch;
    change_filter(span, 1);
}

/* Returns whether nothing more is to be learnt from it. */
static Bool settles(Watch *watch, Span bytes, Bool writes)
{
    for (Addr at = bytes.low - watch->span.low; at < bytes.high - watch->span.low; at++) {
        if (watch->overwritten[at / 8] >> at % 8 & 1)
            continue;
        if (!writes) {
            log_read(watch);
            return True;
        }
        watch->overwritten[at / 8] |= 1 << at % 8;
        watch->bytes_left--;
    }
    return !watch->bytes_left;
}

void watch_touch(Addr address, UWord size, UWord writes)
{
    for (UInt i = watch_count; i-- > 0;) {
        Span common = {GREATER(address, watches[i].span.low),
                       LESSER(address + size, watches[i].span.high)};
        if (common.low < common.high && settles(&watches[i], common, writes))
            drop(i);
    }
}

void watch_forget_all(void)
{
    while (watch_count)
        drop(0);
}
