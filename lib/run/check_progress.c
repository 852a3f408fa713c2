#include "lib/run/check_progress.h"

#include "lib/base/words.h"
#include "lib/run/native_run.h"
#include "lib/run/time_left.h"

#include <math.h>

/* In seconds. The gap between lines doubles until it is the longest. */
static const struct {
    double first, longest_gap;
} line_times[] = {[TC_PROGRESS_TERMINAL] = {2, 30}, [TC_PROGRESS_LOG] = {10, 1800}};

/* The logs are read at gaps of this share of the time so far, which is as exactly as the pace is
 * known. */
static const double reading_gap = 0.02, shortest_reading_gap = 0.1;

struct TcCheckProgress {
    const TcCollection *collection;
    const TcManifest *manifest;
    TcCheckTallies *tallies;
    GHashTable *native; /* NULL if there is no such run, or no longer */
    GArray *milestones;
    double next_reading, next_line;
};

TcCheckProgress *tc_check_progress_new(const TcCollection *collection, const char *result,
                                       const TcManifest *manifest)
{
    gboolean checks_all = !collection->checking->samples_instances && collection->duration <= 0;
    TcCheckProgress *progress = g_new(TcCheckProgress, 1);
    *progress = (TcCheckProgress){
        .collection = collection,
        .manifest = manifest,
        .tallies = tc_check_tallies_new(result),
        .native = checks_all ? tc_native_run_find(collection->project, manifest) : NULL,
        .milestones = g_array_new(FALSE, FALSE, sizeof(TcMilestone)),
        .next_line = line_times[collection->tells_progress].first};
    return progress;
}

void tc_check_progress_free(TcCheckProgress *progress)
{
    tc_check_tallies_free(progress->tallies);
    g_clear_pointer(&progress->native, g_hash_table_unref);
    g_array_unref(progress->milestones);
    g_free(progress);
}

static double share_so_far(const TcCheckProgress *progress)
{
    const GArray *milestones = progress->milestones;
    return milestones->len ? g_array_index(milestones, TcMilestone, milestones->len - 1).share : 0;
}

/* What ran during a pause is in no tally. */
static void note_milestone(TcCheckProgress *progress, double now)
{
    double share = tc_share_checked(progress->native, tc_check_tallies_read(progress->tallies));
    if (isnan(share) || progress->manifest->commands->len)
        g_clear_pointer(&progress->native, g_hash_table_unref);
    else if (share > share_so_far(progress))
        g_array_append_val(progress->milestones, ((TcMilestone){now, share}));
    progress->next_reading = now + fmax(reading_gap * now, shortest_reading_gap);
}

static void append_counts(GString *line, GHashTable *tallies)
{
    TcTally all = {0};
    GHashTableIter each;
    g_hash_table_iter_init(&each, tallies);
    for (gpointer tally; g_hash_table_iter_next(&each, NULL, &tally);) {
        all.instances += ((const TcTally *)tally)->instances;
        all.tasks += ((const TcTally *)tally)->tasks;
    }
    g_autofree char *instances = tc_words_count(all.instances, "site instance"),
                    *tasks = tc_words_count(all.tasks, "task");
    g_string_append_printf(line, "%s in %s checked", tasks, instances);
}

static void say(const TcCheckProgress *progress, double now)
{
    g_autoptr(GString) line = g_string_new(progress->manifest->ranks ? "on this rank, " : "");
    append_counts(line, tc_check_tallies_read(progress->tallies));
    g_autofree char *so_far = tc_words_duration(now);
    g_string_append_printf(line, " in %s", so_far);
    if (progress->native) {
        g_string_append_printf(line, ": %d%%", (int)(100 * share_so_far(progress)));
        double seconds = tc_seconds_left((const TcMilestone *)progress->milestones->data,
                                         progress->milestones->len, now);
        g_autofree char *left = isnan(seconds) ? NULL : tc_words_duration(fmax(seconds, 1));
        if (left)
            g_string_append_printf(line, ", about %s left", left);
    }
    gboolean is_first = progress->next_line <= line_times[TC_PROGRESS_TERMINAL].first;
    if (progress->collection->tells_progress == TC_PROGRESS_TERMINAL && is_first)
        g_string_append(line, "; Ctrl-C keeps what was found");
    progress->collection->notify(line->str);
}

void tc_check_progress_tell(TcCheckProgress *progress, double now)
{
    if (progress->native && now >= fmin(progress->next_reading, progress->next_line))
        note_milestone(progress, now);
    if (now < progress->next_line)
        return;
    say(progress, now);
    progress->next_line =
        now + fmin(now, line_times[progress->collection->tells_progress].longest_gap);
}
