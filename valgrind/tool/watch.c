#include "valgrind/tool/watch.h"

#include "valgrind/tool/log.h"
#include "valgrind/tool/table.h"

enum { WIDEST_ACCESS = 32 };

typedef struct {
    Watched bytes;
    UWord bytes_left, digest;
    UChar overwritten[]; /* a bit for each byte */
} Watch;

UShort watch_filter[WATCH_SLOTS];
UInt watch_count;
UWord watch_digest;

/* For each slot of the filter, the watches that set it. */
static LIST(Watch *) watches[WATCH_SLOTS];

static UWord slot_count(Span span)
{
    UWord count = ((span.high - 1) >> WATCH_SLOT_SHIFT) - (span.low >> WATCH_SLOT_SHIFT) + 1;
    return LESSER(count, WATCH_SLOTS);
}

static UWord slot_at(Span span, UWord index)
{
    return (watch_slot(span.low) + index) % WATCH_SLOTS;
}

/* Where an access can start and still touch it. */
static Span reach_of(const Watch *watch)
{
    return (Span){watch->bytes.span.low - WIDEST_ACCESS, watch->bytes.span.high};
}

static void add_to_digest(Watch *watch, UWord first, UWord second)
{
    UWord term =
        table_mix(table_mix(first, second), (UWord)watch->bytes.site << 32 | watch->bytes.region);
    watch->digest += term;
    watch_digest += term;
}

static void drop(Watch *watch)
{
    for (UWord i = slot_count(reach_of(watch)); i-- > 0;) {
        UWord slot = slot_at(reach_of(watch), i), index = 0;
        while (watches[slot].at[index] != watch)
            index++;
        watches[slot].at[index] = watches[slot].at[--watches[slot].length];
        watch_filter[slot] = watches[slot].length > 0;
    }
    watch_count--;
    watch_digest -= watch->digest;
    VG_(free)(watch);
}

void watch_add(Watched bytes)
{
    Span span = bytes.span;
    for (UWord i = slot_count(span); i-- > 0;) {
        UWord slot = slot_at(span, i);
        for (UInt k = watches[slot].length; k-- > 0;) {
            Watch *old = watches[slot].at[k];
            if (old->bytes.site == bytes.site && old->bytes.span.low >= span.low &&
                old->bytes.span.high <= span.high)
                drop(old);
        }
    }
    UWord size = span.high - span.low;
    Watch *watch = VG_(calloc)("threadcast", sizeof *watch + size / 8 + 1, 1);
    *watch = (Watch){bytes, size, 0};
    add_to_digest(watch, span.low, span.high);
    for (UWord i = slot_count(reach_of(watch)); i-- > 0;) {
        UWord slot = slot_at(reach_of(watch), i);
        APPEND(watches[slot], watch);
        watch_filter[slot] = 1;
    }
    watch_count++;
}

/* Returns whether nothing more is to be learnt from it. */
static Bool settles(Watch *watch, Span bytes, Bool writes)
{
    UWord left = watch->bytes_left;
    for (Addr at = bytes.low - watch->bytes.span.low; at < bytes.high - watch->bytes.span.low;
         at++) {
        if (watch->overwritten[at / 8] >> at % 8 & 1)
            continue;
        if (!writes) {
            if (LOG_ONCE(CHECK_READ_AFTER, watch->bytes.site, watch->bytes.region,
                         watch->bytes.span.low - watch->bytes.origin,
                         watch->bytes.span.high - watch->bytes.span.low))
                log_flush();
            return True;
        }
        watch->overwritten[at / 8] |= 1 << at % 8;
        watch->bytes_left--;
    }
    if (watch->bytes_left < left)
        add_to_digest(watch, ~bytes.low, bytes.high);
    return !watch->bytes_left;
}

/* A watch is taken up in the slot where its overlap with the access starts, and so only once. */
void watch_touch(Addr address, UWord size, UWord writes)
{
    Span touched = {address, address + size};
    for (UWord i = size && watch_count ? slot_count(touched) : 0; i-- > 0;) {
        UWord slot = slot_at(touched, i);
        for (UInt k = watches[slot].length; k-- > 0;) {
            Watch *watch = watches[slot].at[k];
            Span common = {GREATER(touched.low, watch->bytes.span.low),
                           LESSER(touched.high, watch->bytes.span.high)};
            if (common.low < common.high && watch_slot(common.low) == slot &&
                settles(watch, common, writes))
                drop(watch);
        }
    }
}

void watch_forget_all(void)
{
    for (UWord slot = 0; watch_count; slot++)
        while (watches[slot].length)
            drop(LAST(watches[slot]));
}
