#include "lib/survey/mpi.h"
#include "lib/survey/totals.h"

#include <criterion/criterion.h>
#include <math.h>

static const TcCodeModule app = {.path = "/home/user/app"}, libc = {.path = "/usr/lib/libc.so.6"},
                          libmpi = {.path = "/opt/lib/libmpi.so.40"},
                          libmpir = {.path = "/opt/lib/libmpir.so.23"};

/* The address of each is its number. */
enum { MAIN, SOLVE, LOOP, KERNEL, LOCK, BARRIER, MULTIPLY, POLLING, SLEEP, CODES, END = CODES };
static const TcSampledCode codes[CODES] = {
    {.module = &app, .number = MAIN, .function = "main"},
    {.module = &app, .number = SOLVE, .function = "solve", .file = "solve.c", .line = 10},
    {.module = &app, .number = LOOP, .function = "solve", .is_loop = TRUE},
    {.module = &app, .number = KERNEL, .function = "kernel"},
    {.module = &libc, .number = LOCK, .function = "pthread_mutex_lock"},
    {.module = &libmpi, .number = BARRIER, .function = "ompi_barrier"},
    {.module = &libmpir, .number = MULTIPLY, .function = "multiply"},
    {.module = &app, .number = POLLING, .function = "main", .is_loop = TRUE, .polls_mpi = TRUE},
    {.module = &libc, .number = SLEEP, .function = "__GI___nanosleep"},
};

static const TcCodeAt *code_at(gpointer places, const TcTraceModule *module G_GNUC_UNUSED,
                               guint64 address)
{
    return (TcCodeAt *)places + address;
}

static guint add_counter(GArray *counters, enum trace_kind kind, guint32 argument,
                         union trace_values values)
{
    struct trace_counter counter = {.kind_and_value = (guint32)kind << 24, .argument = argument};
    counter.slots[0].values = values;
    return g_array_append_val(counters, counter)->len - 1;
}

typedef struct {
    guint thread;             /* of process 1 */
    guint64 running, waiting; /* seconds */
    guint frames[6];          /* outermost first, then END */
} Stack;

/* Reads them as a trace would hold them. */
static TcSamples *sampled(const Stack *stacks, gsize count)
{
    const guint64 second = 1000000000;
    g_autoptr(GArray) counters = g_array_new(FALSE, FALSE, sizeof(struct trace_counter));
    for (const Stack *stack = stacks; stack < stacks + count; stack++) {
        guint last = add_counter(counters, TRACE_THREAD_ROOT, stack->thread,
                                 (union trace_values){.thread.process = 1});
        for (const guint *frame = stack->frames; *frame != END; frame++) {
            guint64 own = frame[1] == END ? stack->running : 0;
            last = add_counter(
                counters, TRACE_STACK, last,
                (union trace_values){
                    .stack = {.address = *frame, .samples = own, .nanoseconds = own * second}});
        }
        if (stack->waiting)
            add_counter(counters, TRACE_WAIT, last,
                        (union trace_values){.stack.nanoseconds = stack->waiting * second});
    }
    TcTraceImage image = {.areas[TRACE_COUNTERS] = (struct trace_record *)counters->data,
                          .lengths[TRACE_COUNTERS] = counters->len * TRACE_COUNTER_RECORDS};
    TcCodeAt places[CODES];
    for (guint i = 0; i < CODES; i++) {
        places[i] = (TcCodeAt){g_ptr_array_new(), codes[i].file, codes[i].line + 2};
        g_ptr_array_add(places[i].chain, (gpointer)&codes[i]);
    }
    TcSamples *samples = tc_samples_new();
    tc_samples_add(samples, &image, code_at, places);
    for (guint i = 0; i < CODES; i++)
        g_ptr_array_unref(places[i].chain);
    return samples;
}

#define SAMPLED(...)                                                                               \
    sampled((const Stack[]){__VA_ARGS__}, G_N_ELEMENTS(((const Stack[]){__VA_ARGS__})))

static void expect_time(const GArray *times, guint rank, guint code, double self, double total)
{
    cr_assert_lt(rank, times->len);
    const TcCodeTime *time = &g_array_index(times, TcCodeTime, rank);
    cr_expect_eq(time->code, &codes[code], "at rank %u", rank);
    cr_expect_float_eq(time->self, self, 1e-9, "at rank %u", rank);
    cr_expect_float_eq(time->total, total, 1e-9, "at rank %u", rank);
}

Test(survey, a_function_owns_its_loops_time_but_not_its_callees)
{
    g_autoptr(TcSamples) samples =
        SAMPLED({1, 1, 0, {MAIN, END}}, {1, 2, 0, {MAIN, SOLVE, END}},
                {1, 4, 0, {MAIN, SOLVE, LOOP, END}}, {1, 8, 0, {MAIN, SOLVE, LOOP, KERNEL, END}});
    cr_expect_eq(samples->count, 15);
    g_autoptr(GArray) times = tc_totals_by_code(samples);
    cr_expect_eq(times->len, 4);
    expect_time(times, 0, MAIN, 1, 15);
    expect_time(times, 1, SOLVE, 6, 14);
    expect_time(times, 2, LOOP, 4, 12);
    expect_time(times, 3, KERNEL, 8, 8);
}

Test(survey, recursion_is_counted_once)
{
    g_autoptr(TcSamples) samples = SAMPLED({1, 1, 0, {MAIN, END}}, {1, 2, 0, {MAIN, SOLVE, END}},
                                           {1, 4, 0, {MAIN, SOLVE, SOLVE, SOLVE, END}});
    g_autoptr(GArray) times = tc_totals_by_code(samples),
                      callers = tc_totals_by_caller(samples, &codes[SOLVE]);
    expect_time(times, 1, SOLVE, 6, 6);
    cr_expect_eq(callers->len, 1);
    expect_time(callers, 0, MAIN, 0, 6);
}

Test(survey, a_call_from_a_loop_is_its_functions)
{
    g_autoptr(TcSamples) samples =
        SAMPLED({1, 1, 0, {MAIN, KERNEL, END}}, {1, 2, 0, {MAIN, SOLVE, LOOP, KERNEL, END}});
    g_autoptr(GArray) callers = tc_totals_by_caller(samples, &codes[KERNEL]);
    expect_time(callers, 0, SOLVE, 0, 2);
    expect_time(callers, 1, MAIN, 0, 1);
}

static gboolean is_code(const TcSampledCode *code, gconstpointer wanted)
{
    return code == wanted;
}

Test(survey, a_filter_keeps_the_stacks_of_all_threads_that_hold_a_match)
{
    g_autoptr(TcSamples) samples =
        SAMPLED({1, 1, 0, {MAIN, KERNEL, END}}, {1, 2, 0, {MAIN, SOLVE, END}},
                {2, 4, 0, {MAIN, SOLVE, KERNEL, END}});
    g_autoptr(TcSamples) merged = tc_samples_merged(samples, is_code, &codes[SOLVE]);
    cr_expect_eq(samples->roots->len, 2);
    cr_expect_eq(merged->roots->len, 1);
    g_autoptr(GArray) times = tc_totals_by_code(merged);
    expect_time(times, 0, MAIN, 0, 6);
    expect_time(times, 2, KERNEL, 4, 4);
}

Test(survey, waits_add_up_at_the_users_call)
{
    g_autoptr(TcSamples) samples =
        SAMPLED({1, 0, 3, {MAIN, SOLVE, LOCK, END}}, {2, 0, 4, {SOLVE, LOCK, END}},
                {1, 0, 5, {MAIN, LOCK, END}});
    g_autoptr(GArray) waits = tc_waits_ranked(samples->waits);
    cr_assert_eq(waits->len, 2);
    const TcWait *longest = &g_array_index(waits, TcWait, 0);
    cr_expect_eq(longest->caller, &codes[SOLVE]);
    cr_expect_eq(longest->called, &codes[LOCK]);
    cr_expect_eq(longest->line, 12);
    cr_expect_eq(longest->kind, TRACE_WAIT_LOCK);
    cr_expect_float_eq(longest->seconds, 7, 1e-9);
    cr_expect_eq(samples->seconds, 0);
}

Test(survey, time_in_mpi_is_the_main_threads_running_or_waiting)
{
    g_autoptr(TcSamples) samples = SAMPLED({1, 6, 0, {MAIN, MULTIPLY, END}},
                                           {1, 1, 3, {MAIN, BARRIER, LOCK, END}},
                                           {2, 50, 0, {BARRIER, END}}),
                         none = tc_samples_new();
    cr_expect_float_eq(tc_mpi_shares(samples).in_mpi, 0.4, 1e-9);
    cr_expect(isnan(tc_mpi_shares(none).in_mpi));
}

Test(survey, a_loop_that_polls_mpi_waits_while_it_spins_or_sleeps_but_not_while_it_works)
{
    g_autoptr(TcSamples) samples =
        SAMPLED({1, 1, 0, {MAIN, POLLING, END}}, {1, 2, 0, {MAIN, POLLING, BARRIER, END}},
                {1, 0, 7, {MAIN, POLLING, SLEEP, END}}, {1, 6, 0, {MAIN, POLLING, KERNEL, END}},
                {1, 0, 4, {MAIN, SOLVE, LOOP, SLEEP, END}});
    TcMpiShares shares = tc_mpi_shares(samples);
    cr_expect_float_eq(shares.in_mpi, 10.0 / 20, 1e-9);
    cr_expect_float_eq(shares.asleep, 4.0 / 20, 1e-9);
}
