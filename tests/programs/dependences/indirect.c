/* Routines, storage and loop heads that the checked input shows only one side of. */
#include "cases.h"

#include <errno.h>

static int limit = 100, mode, starts, timing;
static double total, stage, started[2];

static double pure(double x)
{
    return x + 1;
}

static double summing(double x)
{
    return total += x;
}

static void fetch(int i, double *value)
{
    if (a[i] <= limit)
        *value = a[i];
}

static int start(void)
{
    return ++starts;
}

static void tick(void)
{
    int is_quiet = 0;
    if (!is_quiet)
        total++;
}

static void start_timer(int which)
{
    started[which] = total;
}

static void stop_timer(int which)
{
    total += started[which];
}

static double staged(double x)
{
    stage = x;
    return stage * 2;
}

static double last_stage(void)
{
    return stage;
}

/* expect other_target refused "never ran, and it uses total" */
static void other_target(void)
{
    double (*function)(double) = mode ? summing : pure;
    BEGIN(other_target);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = function(a[i]);
    }
    END;
    show(0);
}

/* expect may_not_set refused "value" */
static void may_not_set(void)
{
    double value = 0;
    BEGIN(may_not_set);
    for (int i = 0; i < N; i++) {
        TASK;
        fetch(i, &value);
        b[i] = value;
    }
    END;
    show(0);
}

/* expect unset_member threaded "firstprivate(pair)" */
static void unset_member(void)
{
    struct {
        double x, y;
    } pair = {0, 5};
    BEGIN(unset_member);
    for (int i = 0; i < N; i++) {
        TASK;
        pair.x = a[i];
        b[i] = pair.x;
        if (a[i] > limit)
            b[i] += pair.y;
    }
    END;
    show(0);
}

/* expect chosen_call refused "rand" */
static void chosen_call(void)
{
    BEGIN(chosen_call);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] > limit ? rand() % 8 : 1;
    }
    END;
    show(0);
}

/* expect chosen_read refused "never ran" */
static void chosen_read(void)
{
    BEGIN(chosen_read);
    for (int i = 1; i < N; i++) {
        TASK;
        b[i] = 1 + (a[i] > limit ? b[i - 1] : 0);
    }
    END;
    show(0);
}

/* expect alias_read refused "never ran, and it uses view" */
static void alias_read(void)
{
    const double *view = b;
    BEGIN(alias_read);
    for (int i = 1; i < N; i++) {
        TASK;
        b[i] = 1;
        if (a[i] > limit)
            b[i] += view[i - 1];
    }
    END;
    show(0);
}

/* expect linked threaded */
static void linked(void)
{
    struct node {
        double value;
        struct node *parent;
    } root = {0}, nodes[N];
    for (int i = 0; i < N; i++)
        nodes[i] = (struct node){0, &root};
    BEGIN(linked);
    for (int i = 0; i < N; i++) {
        TASK;
        nodes[i].value = a[i];
        if (a[i] > limit)
            nodes[i].parent->value += 1;
    }
    END;
    show(root.value);
}

/* expect one_line_loop refused "never ran" */
static void one_line_loop(void)
{
    BEGIN(one_line_loop);
    for (int i = 1; i < N; i++) {
        TASK;
        // clang-format off
for (int k = 0; k < mode; k++) b[i] += b[i - 1] + 1;
        // clang-format on
    }
    END;
    show(0);
}

/* expect rare_part threaded */
static void rare_part(void)
{
    double work[2] = {0};
    BEGIN(rare_part);
    for (int i = 0; i < N; i++) {
        TASK;
        work[0] = a[i];
        b[i] = work[0];
        if (a[i] > limit && i == 3)
            work[1] = 7;
    }
    END;
    show(work[0] + work[1]);
}

/* expect stage_read refused "what the site leaves in stage" */
static void stage_read(void)
{
    BEGIN(stage_read);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = staged(a[i]);
    }
    END;
    if (mode)
        show(last_stage());
    stage = 5;
    show(last_stage());
    show(0);
}

/* expect outer_guard threaded "if(!(timing))" */
static void outer_guard(void)
{
    BEGIN(outer_guard);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (timing)
            tick();
    }
    END;
    show(total);
}

/* expect timed threaded "for if(!(timing))" */
static void timed(void)
{
    start_timer(0);
    BEGIN(timed);
    for (int i = 0; i < N; i++) {
        TASK;
        if (timing)
            start_timer(1);
        b[i] = a[i];
        if (timing)
            stop_timer(1);
    }
    END;
    if (timing)
        stop_timer(1);
    stop_timer(0);
    show(total);
}

/* expect hidden_directive refused "directive already" */
static void hidden_directive(void)
{
    BEGIN(hidden_directive);
#ifdef _OPENMP
#pragma omp parallel for
#endif
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect chained_guard threaded "if(!(!(mode == 0)))" */
static void chained_guard(void)
{
    BEGIN(chained_guard);
    for (int i = 1; i < N; i++) {
        TASK;
        if (mode == 0)
            b[i] = 1;
        else if (mode == 1)
            b[i] = 2;
        else
            b[i] = b[i - 1] + 1;
    }
    END;
    show(0);
}

/* expect reads_errno refused "errno" */
static void reads_errno(void)
{
    errno = 0;
    BEGIN(reads_errno);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = log(a[i] > limit ? -1 : 1) > 0;
    }
    END;
    show(errno);
}

/* expect short_fill refused */
static void short_fill(void)
{
    double part[8] = {0};
    int filled = mode ? 4 : 8;
    BEGIN(short_fill);
    for (int i = 0; i < N; i++) {
        TASK;
        for (int k = 0; k < filled; k++)
            part[k] = a[i] + k;
        b[i] = 0;
        for (int k = 0; k < 8; k++)
            b[i] += part[k];
        part[7] = b[i];
    }
    END;
    show(0);
}

/* expect own_start threaded */
static void own_start(void)
{
    int i = 2, i_first = 4;
    BEGIN(own_start);
    for (i = i + 1; i < N; i++) {
        TASK;
        b[i] = i_first;
    }
    END;
    show(i);
}

/* expect counted_start threaded */
static void counted_start(void)
{
    int i;
    BEGIN(counted_start);
    for (i = start(); i < N; i++) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(i + 100 * starts);
}

/* expect wraps refused "must be a `for`" */
static void wraps(void)
{
    BEGIN(wraps);
    for (unsigned i = N - 1; i != (unsigned)-1; i--) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect enumerated refused "must be a `for`" */
static void enumerated(void)
{
    enum colour { RED, GREEN, BLUE, COLOURS };
    BEGIN(enumerated);
    for (enum colour i = RED; i < COLOURS; i++) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

int main(int argc, __attribute__((unused)) char **argv)
{
    if (argc > 1)
        limit = mode = timing = 3;
    show(0);
    other_target();
    may_not_set();
    unset_member();
    chosen_call();
    chosen_read();
    alias_read();
    linked();
    one_line_loop();
    rare_part();
    stage_read();
    outer_guard();
    timed();
    hidden_directive();
    chained_guard();
    reads_errno();
    short_fill();
    own_start();
    counted_start();
    wraps();
    enumerated();
}
