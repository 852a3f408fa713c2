#include "lib/plan/offers.h"

#include "lib/base/each.h"

/* The smallest nests, which take this much of the time between them, are not offered. */
static const double spared_share = 0.02;

/* Of a loop's time, what the loops inside must take for it to be passed over. The first is for a
 * loop that may well be a good site, and the second for one that hardly can be. */
static const double most_of_it = 0.5, some_of_it = 0.2;

static TcLoopNature nature_given(const TcSampledCode *code, GHashTable *poor_sites)
{
    if (!code->site || code->traits.nature == TC_NATURE_THREADED)
        return code->traits.nature;
    TcLoopNature found =
        poor_sites ? GPOINTER_TO_UINT(g_hash_table_lookup(poor_sites, code->site)) : 0;
    return !found ? TC_NATURE_ANNOTATED : code->traits.is_site ? found : code->traits.nature;
}

static gboolean is_users(const TcHotLoop *loop)
{
    return loop->code->site_begin && loop->nature != TC_NATURE_LIBRARY;
}

static gboolean is_done(const TcHotLoop *loop)
{
    return loop->nature == TC_NATURE_ANNOTATED || loop->nature == TC_NATURE_THREADED;
}

/* Whether nothing in its source speaks against threading it. */
static gboolean is_promising(const TcHotLoop *loop)
{
    TcLoopNature nature = loop->nature;
    return nature == TC_NATURE_PLAIN || nature == TC_NATURE_REPEATS || nature == TC_NATURE_ARRAY ||
           nature == TC_NATURE_ALGORITHM;
}

static gboolean is_better(const TcHotLoop *inner, const TcHotLoop *outer)
{
    if (is_done(inner))
        return TRUE;
    if (outer->code->traits.is_site)
        return is_users(inner);
    switch (outer->nature) {
    case TC_NATURE_JUMPS:
        return is_users(inner);
    case TC_NATURE_REPEATS: /* around sums alone, it may be independent trials */
        return inner->code->traits.sweeps;
    case TC_NATURE_UNCOUNTED:
    case TC_NATURE_LEAVES_EARLY:
    case TC_NATURE_READS_INPUT:
        return is_promising(inner) || inner->code->traits.sweeps;
    case TC_NATURE_CARRIES:
    case TC_NATURE_FEW_ITERATIONS:
        return is_promising(inner);
    case TC_NATURE_PLAIN:
        return !outer->code->traits.is_markable && inner->code->traits.is_markable &&
               is_promising(inner);
    default:
        return FALSE;
    }
}

/* Seconds by TcHotLoop. */
static GHashTable *new_tally(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static double *seconds_of(GHashTable *tally, const TcHotLoop *loop)
{
    if (!g_hash_table_contains(tally, loop))
        g_hash_table_insert(tally, (gpointer)loop, g_new0(double, 1));
    return g_hash_table_lookup(tally, loop);
}

/* For each loop, the time that it spends in better ones. */
static GHashTable *tally_better(const GPtrArray *nests)
{
    GHashTable *tally = new_tally();
    TC_EACH (const TcNest, nest, nests) {
        for (guint i = 0; i < nest->loops->len; i++) {
            guint k = i + 1;
            while (k < nest->loops->len && !is_better(nest->loops->pdata[k], nest->loops->pdata[i]))
                k++;
            if (k < nest->loops->len)
                *seconds_of(tally, nest->loops->pdata[i]) += nest->seconds;
        }
    }
    return tally;
}

static gboolean is_passed_over(const TcHotLoop *loop, GHashTable *in_better)
{
    return !is_done(loop) && *seconds_of(in_better, loop) >
                                 (is_promising(loop) ? most_of_it : some_of_it) * loop->seconds;
}

static int longest_first(gconstpointer first, gconstpointer second)
{
    const TcOffer *a = first, *b = second;
    return a->seconds != b->seconds ? (a->seconds < b->seconds) - (a->seconds > b->seconds)
                                    : g_strcmp0(a->loop->name, b->loop->name);
}

static void rank(GArray *list, double spared)
{
    g_array_sort(list, longest_first);
    while (list->len && (spared -= g_array_index(list, TcOffer, list->len - 1).seconds) >= 0)
        g_array_set_size(list, list->len - 1);
}

TcOffers *tc_offers_new(const TcSamples *samples, GHashTable *poor_sites)
{
    g_autoptr(GPtrArray) nests = NULL;
    TcOffers *offers = g_new(TcOffers, 1);
    *offers = (TcOffers){
        tc_sampled_loops(samples, &nests), g_array_new(FALSE, FALSE, sizeof(TcOffer)),
        g_array_new(FALSE, FALSE, sizeof(TcOffer)), g_array_new(FALSE, FALSE, sizeof(TcOffer))};
    TC_EACH (TcHotLoop, loop, offers->loops)
        loop->nature = nature_given(loop->code, poor_sites);
    g_autoptr(GHashTable) in_better = tally_better(nests), reached = new_tally();
    TC_EACH (const TcNest, nest, nests) {
        TC_EACH (const TcHotLoop, loop, nest->loops) {
            if (!is_users(loop))
                continue;
            *seconds_of(reached, loop) += nest->seconds;
            if (!is_passed_over(loop, in_better))
                break;
        }
    }
    TC_EACH (TcHotLoop, loop, offers->loops) {
        TcOffer offer = {loop, *seconds_of(reached, loop)};
        gboolean is_passed = is_passed_over(loop, in_better);
        if (!is_passed && loop->code->traits.is_site && !is_done(loop))
            loop->nature = TC_NATURE_ANNOTATED; /* it is poor, but has nothing inside */
        if (offer.seconds > 0)
            g_array_append_val(is_passed       ? offers->passed
                               : is_done(loop) ? offers->done
                                               : offers->offered,
                               offer);
    }
    rank(offers->offered, spared_share * samples->seconds);
    rank(offers->passed, spared_share * samples->seconds);
    rank(offers->done, 0);
    return offers;
}

void tc_offers_free(TcOffers *offers)
{
    g_ptr_array_unref(offers->loops);
    g_array_unref(offers->offered);
    g_array_unref(offers->passed);
    g_array_unref(offers->done);
    g_free(offers);
}
