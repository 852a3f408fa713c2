#include "lib/report/contention.h"

#include "lib/report/document.h"
#include "lib/report/text.h"

#include <math.h>

/* Of the threads' time. */
static const double least_loss = 0.02;

/* A reason has @ for the variable or the library routine, or for `unnamed`. */
static const struct {
    const char *kind, *reason, *unnamed, *remedy;
} words[TC_CAUSES] = {
    [TC_CAUSE_ATOMICS] = {"atomics", "threads take turns at the cache line of an atomic update",
                          NULL, "count in a local or a reduction, and update it less often"},
    [TC_CAUSE_OWNER_COUNTS] = {"reference-counts",
                               "each copy of a shared_ptr becomes two atomic updates of its count",
                               NULL, "pass the shared_ptr by reference"},
    [TC_CAUSE_FALSE_SHARING] =
        {"false-sharing", "tasks on different threads keep writing one cache line", NULL,
         "add up in a local and store it once, or give each task data that lies together"},
    [TC_CAUSE_HANDOVER] =
        {"handover", "the data moves between the threads and this serial code in every instance",
         NULL, "thread that code too, with the same static split"},
    [TC_CAUSE_MIGRATION] = {"migration",
                            "the data moves between threads as their iterations change", NULL,
                            "even out the tasks, so that static will do"},
    [TC_CAUSE_EXCHANGE] =
        {"exchange", "its data was last used by another thread, in the loop or the instance before",
         NULL, "give each thread the same part of the data in every loop, or thread an outer loop"},
    [TC_CAUSE_STREAM] = {"stream-lock", "threads take turns in @, which locks its stream",
                         "a library",
                         "keep the results in an array, and write them after the loop"},
    [TC_CAUSE_FORTRAN_IO] =
        {"fortran-io", "READ and WRITE take a lock, also for an internal file", NULL,
         "keep the values in an array, and read or write them outside the loop"},
    [TC_CAUSE_GENERATOR] = {"generator-lock",
                            "threads take turns in @, which has one state under a lock",
                            "a library", "give each task a generator of its own, as with rand_r"},
    [TC_CAUSE_ALLOCATOR] = {"allocator", "@ takes a lock once there are threads", "the allocator",
                            "allocate once, outside the loop"},
    [TC_CAUSE_FAULTS] = {"kernel",
                         "page faults and system calls take longer when threads make them together",
                         NULL, "reuse the memory, rather than touching new pages"},
    [TC_CAUSE_MAPPINGS] =
        {"mappings", "tasks map and unmap memory, which the kernel does for one thread at a time",
         NULL, "allocate once, outside the loop"},
    [TC_CAUSE_MPI] = {"mpi", "threads do not shorten the time in @", "MPI",
                      "send and receive before or after the loop"},
    [TC_CAUSE_ADDED_ATOMICS] = {"atomic-updates", "each update of @ is atomic", "a shared variable",
                                "loop over what is updated instead, so that each task has its own"},
    [TC_CAUSE_CRITICAL] = {"critical", "each update of @ is in a critical section",
                           "a shared variable",
                           "add up in a local, and update it once for each task"},
    [TC_CAUSE_COPIES] = {"copies", "each thread fills or merges a copy of @ in every instance",
                         "an array", "thread an outer loop, or do more in each instance"},
    [TC_CAUSE_ORDERED] = {"ordered", "output is written in the order of the iterations", NULL,
                          "keep the results in an array, and write them after the loop"},
};

static json_t *describe_cause(TcCauseKind kind, const TcCause *cause, double loss)
{
    g_auto(GStrv) parts = g_strsplit(words[kind].reason, "@", 2);
    g_autofree char *reason = g_strjoinv(cause->variable ? cause->variable
                                         : cause->call   ? cause->call
                                                         : words[kind].unnamed,
                                         parts);
    json_t *object = json_pack("{ss so so so ss}", "kind", words[kind].kind, "share",
                               tc_json_number(loss), "function", tc_json_text(cause->function),
                               "reason", tc_json_text(reason), "remedy", words[kind].remedy);
    tc_json_set_location(object, cause->file, cause->line);
    return object;
}

gboolean tc_report_is_cause(const char *text)
{
    for (TcCauseKind kind = 0; kind < TC_CAUSES; kind++)
        if (g_str_equal(words[kind].kind, text))
            return TRUE;
    return FALSE;
}

static json_t *describe_causes(const TcContention *contention, const TcPrediction *prediction)
{
    json_t *list = json_array();
    for (TcCauseKind kind = 0; kind < TC_CAUSES; kind++) {
        double loss = prediction->causes[kind];
        gsize place = 0;
        while (place < json_array_size(list) &&
               tc_json_real(json_array_get(list, place), "share") >= loss)
            place++;
        if (loss >= least_loss)
            json_array_insert_new(list, place,
                                  describe_cause(kind, &contention->causes[kind], loss));
    }
    return list;
}

/* A doubt that hardly changes the speedup is not worth the reader's time. */
static json_t *describe_true_time(const TcSiteForecast *forecast, const TcPrediction *prediction)
{
    const TcTrueTime *time = &forecast->true_time;
    if (time->loses_vectors ? time->least * TC_WORTHWHILE_SPEEDUP > time->scalar
        : time->is_known    ? time->least * TC_WORTHWHILE_SPEEDUP > 1
                            : forecast->speedup_as_timed <
                               fmax(prediction->speedup[TC_LIKELY], 1) * TC_WORTHWHILE_SPEEDUP)
        return json_null();
    g_autofree char *reason =
        time->loses_vectors
            ? g_strdup("The loop may be vectorised only while it is serial: `simd` "
                       "does not go with it or with a loop in it, or its task annotation "
                       "cannot be switched off. The prediction allows for that.")
        : time->is_known
            ? g_strdup_printf("Without its annotations the loop took %.0f%% of this time in the "
                              "survey, and the prediction is for that.",
                              100 * time->least)
            : g_strdup_printf("The task annotation may have kept the loop from being vectorised. "
                              "Without it the loop may take as little as %.0f%% of this time, and "
                              "the prediction is for that; as timed it would gain %.1fx.",
                              100 * time->least, forecast->speedup_as_timed);
    return json_pack(
        "{so sb ss ss?}", "share", tc_json_number(time->least), "measured", time->is_known,
        "reason", reason, "remedy",
        time->loses_vectors && time->least == 1
            ? "In its inner loops, keep sums, widths and pointers in locals, with signed indexes "
              "and no calls; then predict again."
        : time->loses_vectors
            ? "Build with -O3, give the task a fixed name and a line of its own, and predict again."
        : time->is_known ? NULL
                         : "To find out, run 'threadcast survey' on a build without the "
                           "annotations, with the same arguments, and report again.");
}

void tc_report_add_contention(json_t *site, const TcSiteForecast *forecast,
                              const TcQuestion *question)
{
    const TcPrediction *focus =
        &g_array_index(forecast->predictions, TcPrediction, question->focus);
    json_object_set_new(site, "contention",
                        describe_causes(&question->contention[forecast->site->index], focus));
    json_object_set_new(site, "unannotated", describe_true_time(forecast, focus));
}

void tc_text_contention(TcPage *page, const json_t *site)
{
    gsize i;
    const json_t *cause, *time = json_object_get(site, "unannotated");
    json_array_foreach (json_object_get(site, "contention"), i, cause) {
        g_autofree char *where = tc_text_where(cause);
        page->indent = 4;
        tc_page_write(page, TC_WARN, "  Loses %.0f%%", 100 * tc_json_real(cause, "share"));
        if (tc_json_string(cause, "file"))
            tc_page_write(page, TC_PLAIN, " at %s", where);
        if (tc_json_string(cause, "function"))
            tc_page_write(page, TC_PLAIN, " in %s", tc_json_string(cause, "function"));
        tc_page_write(page, TC_PLAIN, ": %s. To cure it, %s.", tc_json_string(cause, "reason"),
                      tc_json_string(cause, "remedy"));
        tc_page_end_line(page);
    }
    if (!json_is_object(time))
        return;
    const char *remedy = tc_json_string(time, "remedy");
    page->indent = 4;
    tc_page_write(page, TC_PLAIN, "  %s %s", tc_json_string(time, "reason"), remedy ? remedy : "");
    tc_page_end_line(page);
}
