/* Ways in which a branch that never ran can reach what tasks share. As in unseen.c, an argument
 * takes those branches. */
#include "cases.h"

#include <setjmp.h>

static int limit = 100, debug;
static double stage, spare;
static jmp_buf escape;

static struct {
    int verbose;
} * options;

static void trace_if(int is_on, int i)
{
    if (is_on)
        printf("%d\n", i);
}

static void trace(int i)
{
    if (debug)
        printf("%d\n", i);
}

static int take(int *count)
{
    return ++*count;
}

static int ticket(void)
{
    static int next;
    return next++;
}

static double staged(double x)
{
    stage = x * 2;
    return stage + 1;
}

static double latest_small(double x)
{
    static double kept[1];
    if (x <= limit)
        kept[0] = x;
    return kept[0];
}

static double spare_value(void)
{
    return spare;
}

/* expect null_guard either "never ran" */
static void null_guard(void)
{
    BEGIN(null_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (a[i] > 1000 && options->verbose)
            puts("large");
    }
    END;
    show(0);
}

/* expect nested_guard threaded "if(" */
static void nested_guard(void)
{
    BEGIN(nested_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (options)
            if (options->verbose)
                puts("large");
    }
    END;
    show(0);
}

/* expect else_guard threaded "if(" */
static void else_guard(void)
{
    int quiet = !debug;
    BEGIN(else_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        if (quiet)
            b[i] = a[i];
        else
            printf("%d\n", i);
    }
    END;
    show(0);
}

/* expect callee_guard threaded "if(" */
static void callee_guard(void)
{
    BEGIN(callee_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        trace(i);
    }
    END;
    show(0);
}

/* expect argument_guard threaded "if(" */
static void argument_guard(void)
{
    BEGIN(argument_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        trace_if(debug > 1, i);
    }
    END;
    show(0);
}

/* expect shadowed_guard either "never ran" */
static void shadowed_guard(void)
{
    int debug = 0;
    BEGIN(shadowed_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] + debug;
        trace(i);
    }
    END;
    show(0);
}

/* expect dividing_guard either "never ran" */
static void dividing_guard(void)
{
    BEGIN(dividing_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (a[i] > limit && 9 / debug > 1)
            printf("%d\n", i);
    }
    END;
    show(0);
}

/* expect through_argument either "count" */
static void through_argument(void)
{
    int count = 0;
    BEGIN(through_argument);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            b[i] = take(&count);
    }
    END;
    show(count);
}

/* expect through_alias refused "alias" */
static void through_alias(void)
{
    double sum = 0, *alias = &sum;
    BEGIN(through_alias);
    for (int i = 0; i < N; i++) {
        TASK;
        sum += a[i];
        if (a[i] > limit)
            *alias = 0;
    }
    END;
    show(sum);
}

/* expect through_pointer refused "never ran" */
static void through_pointer(void)
{
    int (*next)(void) = ticket;
    BEGIN(through_pointer);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            b[i] = next();
    }
    END;
    show(0);
}

/* expect static_local refused "never ran" */
static void static_local(void)
{
    BEGIN(static_local);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            b[i] = ticket();
    }
    END;
    show(0);
}

/* expect library_state refused "never ran" */
static void library_state(void)
{
    BEGIN(library_state);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            b[i] = rand() % 100;
    }
    END;
    show(0);
}

/* expect library_scratch either "text" */
static void library_scratch(void)
{
    char text[32];
    BEGIN(library_scratch);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit) {
            snprintf(text, sizeof text, "%d", i);
            b[i] = atoi(text);
        }
    }
    END;
    show(0);
}

/* expect library_keeps refused "never ran" */
static void library_keeps(void)
{
    char text[2 * N + 1] = "";
    BEGIN(library_keeps);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            strcat(text, i % 2 ? "1" : "0"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    }
    END;
    show(strtol(text, NULL, 2));
}

/* expect short_circuit refused "never ran" */
static void short_circuit(void)
{
    int k = 0;
    BEGIN(short_circuit);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] > limit && k++ % 2;
    }
    END;
    show(k);
}

/* expect in_choice refused "never ran" */
static void in_choice(void)
{
    int k = 0;
    BEGIN(in_choice);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] > limit ? ++k : 0;
    }
    END;
    show(k);
}

/* expect in_default threaded "reduction(+:odd)" */
static void in_default(void)
{
    int odd = 0;
    BEGIN(in_default);
    for (int i = 0; i < N; i++) {
        TASK;
        switch (a[i] > limit ? 1 : 0) {
        case 0:
            break;
        default:
            odd++;
        }
    }
    END;
    show(odd);
}

/* expect skips_index refused "dependent on i" */
static void skips_index(void)
{
    BEGIN(skips_index);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = 1;
        if (a[i] > limit)
            i++;
    }
    END;
    show(0);
}

/* expect moves_bound refused "dependent on n" */
static void moves_bound(void)
{
    int n = N;
    BEGIN(moves_bound);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = 1;
        if (a[i] > limit)
            n--;
    }
    END;
    show(n);
}

/* expect skips_last threaded */
static void skips_last(void)
{
    double last = 0;
    BEGIN(skips_last);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit || (debug && i > 9))
            continue;
        last = a[i];
    }
    END;
    show(last);
}

/* expect skips_scratch refused "an earlier iteration left in t" */
static void skips_scratch(void)
{
    double t = 0;
    BEGIN(skips_scratch);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] <= limit)
            t = a[i];
        b[i] = t;
    }
    END;
    show(0);
}

/* expect skips_element refused "work" */
static void skips_element(void)
{
    double work[2] = {0};
    BEGIN(skips_element);
    for (int i = 0; i < N; i++) {
        TASK;
        work[0] = a[i];
        if (a[i] <= limit)
            work[1] = i;
        b[i] = work[0] + work[1];
    }
    END;
    show(0);
}

/* expect skips_member refused "pair" */
static void skips_member(void)
{
    struct {
        double x, y;
    } pair = {0};
    BEGIN(skips_member);
    for (int i = 0; i < N; i++) {
        TASK;
        pair.x = a[i];
        if (a[i] <= limit)
            pair.y = i;
        b[i] = pair.x + pair.y;
    }
    END;
    show(0);
}

/* expect reads_the_sum refused "sum" */
static void reads_the_sum(void)
{
    double sum = 0;
    BEGIN(reads_the_sum);
    for (int i = 0; i < N; i++) {
        TASK;
        sum += a[i];
        if (a[i] > limit)
            b[i] = sum;
    }
    END;
    show(sum);
}

/* expect another_operator refused "sum" */
static void another_operator(void)
{
    long sum = 0;
    BEGIN(another_operator);
    for (int i = 0; i < N; i++) {
        TASK;
        sum += i;
        if (a[i] > limit)
            sum ^= 5;
    }
    END;
    show(sum);
}

/* expect reads_ahead refused "never ran" */
static void reads_ahead(void)
{
    BEGIN(reads_ahead);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = i;
        if (a[i] > limit)
            a[i] = b[i + 1];
    }
    END;
    show(0);
}

/* expect read_later threaded "lastprivate(t)" */
static void read_later(void)
{
    double t = 0;
    BEGIN(read_later);
    for (int i = 0; i < N; i++) {
        TASK;
        t = a[i];
        b[i] = t * t;
    }
    END;
    show(debug ? t : 0);
}

/* expect static_read_later refused "stage" */
static void static_read_later(void)
{
    BEGIN(static_read_later);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = staged(a[i]);
    }
    END;
    show(debug ? stage : 0);
}

/* expect long_jump refused "can leave the loop early" */
static void long_jump(void)
{
    if (setjmp(escape)) {
        show(-1);
        return;
    }
    BEGIN(long_jump);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            longjmp(escape, 1);
        b[i] = 1;
    }
    END;
    show(0);
}

/* expect sized_at_run_time threaded */
static void sized_at_run_time(void)
{
    int width = 2 + debug;
    double work[width];
    BEGIN(sized_at_run_time);
    for (int i = 0; i < N; i++) {
        TASK;
        for (int k = 0; k < width; k++)
            work[k] = a[i] + k;
        b[i] = work[0] * work[width - 1];
    }
    END;
    show(0);
}

/* expect shorter_fill refused "work" */
static void shorter_fill(void)
{
    double work[4] = {0};
    BEGIN(shorter_fill);
    for (int i = 0; i < N; i++) {
        TASK;
        for (int k = 0; k < (a[i] > limit ? 2 : 4); k++)
            work[k] = a[i] + k;
        b[i] = work[0] + work[3];
    }
    END;
    show(0);
}

/* expect leaves_fill refused "work" */
static void leaves_fill(void)
{
    double work[4] = {0};
    BEGIN(leaves_fill);
    for (int i = 0; i < N; i++) {
        TASK;
        for (int k = 0; k < 4; k++) {
            if (a[i] + k > limit)
                break;
            work[k] = a[i] + k;
        }
        b[i] = work[0] + work[3];
    }
    END;
    show(0);
}

/* expect callee_skips refused "kept" */
static void callee_skips(void)
{
    BEGIN(callee_skips);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = latest_small(a[i]);
    }
    END;
    show(0);
}

/* expect reads_unfilled either "work" */
static void reads_unfilled(void)
{
    double work[3] = {1, 2, 3};
    BEGIN(reads_unfilled);
    for (int i = 0; i < N; i++) {
        TASK;
        work[0] = a[i];
        b[i] = work[0];
        if (a[i] > limit)
            b[i] += work[2];
    }
    END;
    show(0);
}

/* expect array_read_later either "work" */
static void array_read_later(void)
{
    double work[2];
    BEGIN(array_read_later);
    for (int i = 0; i < N; i++) {
        TASK;
        work[0] = a[i];
        work[1] = i;
        b[i] = work[0] * work[1];
    }
    END;
    show(debug ? work[1] : 0);
}

/* expect global_read_later either "spare" */
static void global_read_later(void)
{
    BEGIN(global_read_later);
    for (int i = 0; i < N; i++) {
        TASK;
        spare = a[i];
        b[i] = spare * spare;
    }
    END;
    show(debug ? spare_value() : 0);
}

/* expect untaken_scatter refused "never ran" */
static void untaken_scatter(void)
{
    BEGIN(untaken_scatter);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            b[(int)a[i]] = i;
    }
    END;
    show(0);
}

/* expect untaken_histogram either "never ran" */
static void untaken_histogram(void)
{
    int bins[16] = {0};
    BEGIN(untaken_histogram);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            bins[(int)a[i]]++;
    }
    END;
    show(bins[5] + 2 * bins[9]);
}

/* expect untaken_lock either "never ran" */
static void untaken_lock(void)
{
    double sum = 0, *total = &sum;
    BEGIN(untaken_lock);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit) {
            ANNOTATE_LOCK_ACQUIRE(0);
            *total += a[i];
            ANNOTATE_LOCK_RELEASE(0);
        }
    }
    END;
    show(sum);
}

/* expect empty_inner_loop threaded "private(k, t)" */
static void empty_inner_loop(void)
{
    int k;
    double t;
    BEGIN(empty_inner_loop);
    for (int i = 0; i < N; i++) {
        TASK;
        for (k = 0; k < debug; k++) {
            t = a[i] + k;
            b[i] += t;
        }
    }
    END;
    show(0);
}

/* expect empty_inner_chain either "never ran" */
static void empty_inner_chain(void)
{
    BEGIN(empty_inner_chain);
    for (int i = 0; i < N; i++) {
        TASK;
        for (int k = 0; k < debug; k++)
            b[i + 1] += b[i] > 9 ? -7 : b[i] + k;
    }
    END;
    show(0);
}

/* On both inputs `gap` is 0, which the source does not show. */
/* expect offset_by_input threaded */
static void offset_by_input(void)
{
    int gap = limit < 0;
    BEGIN(offset_by_input);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i + gap] = b[i] + 1;
    }
    END;
    show(0);
}

/* expect stops_sometimes either "never ran" */
static void stops_sometimes(void)
{
    BEGIN(stops_sometimes);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit) {
            printf("%d is large\n", i);
            if (a[i] > 1000)
                exit(1);
        }
    }
    END;
    show(0);
}

int main(int argc, __attribute__((unused)) char **argv)
{
    if (argc > 1)
        limit = debug = 3;
    show(0);
    null_guard();
    nested_guard();
    else_guard();
    callee_guard();
    argument_guard();
    shadowed_guard();
    dividing_guard();
    through_argument();
    through_alias();
    through_pointer();
    static_local();
    library_state();
    library_scratch();
    library_keeps();
    short_circuit();
    in_choice();
    in_default();
    skips_index();
    moves_bound();
    skips_last();
    skips_scratch();
    skips_element();
    skips_member();
    reads_the_sum();
    another_operator();
    reads_ahead();
    read_later();
    static_read_later();
    long_jump();
    sized_at_run_time();
    shorter_fill();
    leaves_fill();
    callee_skips();
    reads_unfilled();
    array_read_later();
    global_read_later();
    untaken_scatter();
    untaken_histogram();
    untaken_lock();
    empty_inner_loop();
    empty_inner_chain();
    offset_by_input();
    stops_sometimes();
}
