/* Advice must hold on an input that was not checked. An argument gives one, which takes the
 * branches on `limit` and `debug`. score.py says what an `expect` line means. */
#include "cases.h"

#include <unistd.h>

static int limit = 100, debug, order[N];

/* expect untaken needs-clauses clipped=reduction:+ j=private t=private */
static void untaken(void)
{
    int j, clipped = 0;
    double t;
    BEGIN(untaken);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (a[i] > limit) {
            t = 0;
            for (j = 1; j < 9; j++)
                t += j * a[i];
            b[i] = t;
            clipped++;
        }
    }
    END;
    show(clipped);
}

static double stage;

static double staged(double x)
{
    stage = x * 2;
    return stage + 1;
}

/* expect untaken_callee threaded */
static void untaken_callee(void)
{
    BEGIN(untaken_callee);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] > limit ? staged(a[i]) : 1;
    }
    END;
    show(0);
}

/* expect untaken_chain refused "check an input that reaches unseen.c:" */
static void untaken_chain(void)
{
    BEGIN(untaken_chain);
    for (int i = 1; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (a[i] > limit)
            b[i] += b[i - 1];
    }
    END;
    show(0);
}

/* expect untaken_print threaded "ordered" */
static void untaken_print(void)
{
    BEGIN(untaken_print);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (a[i] > limit)
            printf("%d is large\n", i);
    }
    END;
    show(0);
}

/* expect debug_switch threaded "if(!(debug))" */
static void debug_switch(void)
{
    double trace = 0;
    BEGIN(debug_switch);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i];
        if (debug)
            printf("%g\n", trace = a[i] - trace);
    }
    END;
    show(trace);
}

/* expect changing_switch refused "verbose" */
static void changing_switch(void)
{
    int verbose = 0;
    BEGIN(changing_switch);
    for (int i = 0; i < N; i++) {
        TASK;
        if (verbose)
            b[i] = 1;
        if (a[i] > limit)
            verbose = 1;
    }
    END;
    show(0);
}

/* expect error_branch independent */
static void error_branch(void)
{
    BEGIN(error_branch);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > 1000) {
            fprintf(stderr, "bad value at %d\n", i);
            exit(1);
        }
        b[i] = floor(sqrt(fabs(a[i])));
    }
    END;
    show(0);
}

/* expect scatter threaded */
static void scatter(void)
{
    for (int i = 0; i < N; i++)
        order[i] = i * 7 % N;
    BEGIN(scatter);
    for (int i = 0; i < N; i++) {
        TASK;
        b[order[i]] = a[i];
    }
    END;
    show(0);
}

/* expect returns refused "can leave the loop early" */
static void returns(void)
{
    BEGIN(returns);
    for (int i = 0; i < N; i++) {
        ANNOTATE_TASK_BEGIN(one);
        b[i] = 1;
        if (a[i] > limit)
            return;
        ANNOTATE_TASK_END();
    }
    END;
}

/* expect jumps refused "can leave the loop early" */
static void jumps(void)
{
    BEGIN(jumps);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            goto out;
        b[i] += 2;
    }
out:
    END;
    show(0);
}

/* expect last_match threaded */
static void last_match(void)
{
    int last = -1;
    BEGIN(last_match);
    for (int i = 0; i < N; i++) {
        TASK;
        if (i < limit)
            last = i;
    }
    END;
    show(last);
}

/* expect one_task_counts threaded "reduction(+:large)" */
static void one_task_counts(void)
{
    long large = 0;
    BEGIN(one_task_counts);
    for (int i = 0; i < N; i++) {
        TASK;
        if (i >= N - 1 || a[i] > limit)
            large++;
    }
    END;
    show(large);
}

/* expect narrowing refused "dependent on top" */
static void narrowing(void)
{
    unsigned char top = 0;
    BEGIN(narrowing);
    for (int i = 0; i < N; i++) {
        TASK;
        int x = i * 37 % 400;
        if (x > top)
            top = x;
    }
    END;
    show(top);
}

/* expect named_max threaded "reduction(max:max)" */
static void named_max(void)
{
    double max = -100;
    BEGIN(named_max);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > max)
            max = a[i];
    }
    END;
    show(max);
}

/* expect stepped_twice threaded "linear(p:2)" */
static void stepped_twice(void)
{
    double *p = b;
    BEGIN(stepped_twice);
    ANNOTATE_INDUCTION_USES(&p, sizeof p);
    for (int i = 0; i < N / 2; i++) {
        TASK;
        *p++ = i;
        *p++ = a[i];
    }
    END;
    show(p - b);
}

/* expect stepped_sometimes refused "not every iteration steps it" */
static void stepped_sometimes(void)
{
    int k = 0;
    BEGIN(stepped_sometimes);
    ANNOTATE_INDUCTION_USES(&k, sizeof k);
    for (int i = 0; i < N; i++) {
        TASK;
        b[k] = i;
        if (a[i] < limit)
            k++;
    }
    END;
    show(k);
}

/* expect no_trips threaded "lastprivate(i)" */
static void no_trips(void)
{
    int i = -7, n = debug ? 0 : N;
    BEGIN(no_trips);
    for (i = 5; i < n; i++) {
        TASK;
        b[i] = i;
    }
    END;
    show(i);
}

/* expect real_bound threaded */
static void real_bound(void)
{
    BEGIN(real_bound);
    for (int i = 0; i < 5e1; i++) {
        TASK;
        b[i] = i;
    }
    END;
    show(0);
}

/* expect fraction_bound either "The loop at" */
static void fraction_bound(void)
{
    double bound = limit / 8.0;
    BEGIN(fraction_bound);
    for (int i = 0; i < bound; i++) {
        TASK;
        b[i] = i + 1;
    }
    END;
    show(0);
}

/* expect countdown either "fixed step and bound" */
static void countdown(void)
{
    unsigned n = N;
    BEGIN(countdown);
    for (unsigned i = n - 1; i < n; i--) {
        TASK;
        b[i] = i;
    }
    END;
    show(0);
}

/* expect offset_test threaded */
static void offset_test(void)
{
    int n = debug ? 0 : N;
    BEGIN(offset_test);
    for (int i = 0; i + 1 < n; i++) {
        TASK;
        b[i] = a[i + 1];
    }
    END;
    show(0);
}

/* expect unsigned_offset either "compares just that with a bound" */
static void unsigned_offset(void)
{
    size_t n = debug ? 0 : N;
    BEGIN(unsigned_offset);
    for (size_t i = 0; i + 1 < n; i++) {
        TASK;
        b[i] = a[i + 1];
    }
    END;
    show(0);
}

/* expect counted_while threaded */
static void counted_while(void)
{
    int i = 2, n = debug ? 0 : N;
    BEGIN(counted_while);
    while (i < n) {
        TASK;
        b[i] = a[i];
        i += 3;
    }
    END;
    show(i);
}

/* expect simd threaded "parallel for simd" */
static void simd(void)
{
    double sum = 0;
    BEGIN(simd);
#pragma omp simd reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        TASK;
        sum += a[i];
    }
    END;
    show(sum);
}

static _Thread_local double scale = 1;

/* expect per_thread either "thread-local" */
static void per_thread(void)
{
    scale = 3;
    BEGIN(per_thread);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] * scale;
    }
    END;
    show(0);
}

/* expect directory refused "chdir" */
static void directory(void)
{
    BEGIN(directory);
    for (int i = 0; i < 4; i++) {
        TASK;
        b[i] = chdir(i % 2 ? "/" : "/dev");
        b[i] += access("null", F_OK);
    }
    END;
    show(0);
}

static double weights[2];

static void weigh(int i)
{
    weights[0] = i;
    weights[1] = i + 1;
}

static double weight(void)
{
    return weights[0] * weights[1];
}

/* expect fills needs-clauses weights=threadprivate */
/* expect reads threaded "copyin(weights)" */
static void fills_and_reads(void)
{
    BEGIN(fills);
    for (int i = 0; i < N; i++) {
        TASK;
        weigh(i);
        b[i] = weight();
    }
    END;
    weigh(7);
    BEGIN(reads);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] += weight();
    }
    END;
    show(0);
}

static double pinned[2];
double *pins[] = {pinned};

static double through_pinned(double x)
{
    pinned[0] = x;
    return pinned[0] * 2;
}

/* expect initialiser refused "a static initialiser takes its address" */
static void initialiser(void)
{
    BEGIN(initialiser);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = through_pinned(a[i]);
    }
    END;
    show(0);
}

/* expect rare_overlap refused "dependent on" */
static void rare_overlap(double *out, const double *in)
{
    BEGIN(rare_overlap);
    for (int i = 1; i < 4; i++) {
        TASK;
        out[i] = in[i - 1] + 1;
    }
    END;
}

static void annotate_gene(int i)
{
    b[i] = b[i - 1] + 1;
}

/* expect like_ours refused "dependent on b" */
static void like_ours(void)
{
    BEGIN(like_ours);
    for (int i = 1; i < N; i++) {
        TASK;
        annotate_gene(i);
    }
    END;
    show(0);
}

/* expect recursive threaded */
static long recursive(int n)
{
    long left, right;
    if (n < 2)
        return n;
    BEGIN(recursive);
    ANNOTATE_TASK_BEGIN(left);
    left = recursive(n - 1);
    ANNOTATE_TASK_END();
    right = recursive(n - 2);
    END;
    return left + right;
}

int main(int argc, __attribute__((unused)) char **argv)
{
    if (argc > 1)
        limit = debug = 3;
    show(0);
    untaken();
    untaken_callee();
    untaken_chain();
    untaken_print();
    debug_switch();
    changing_switch();
    error_branch();
    scatter();
    returns();
    jumps();
    last_match();
    one_task_counts();
    narrowing();
    named_max();
    stepped_twice();
    stepped_sometimes();
    no_trips();
    real_bound();
    fraction_bound();
    countdown();
    offset_test();
    unsigned_offset();
    counted_while();
    simd();
    per_thread();
    directory();
    fills_and_reads();
    initialiser();
    for (int step = 0; step < 100; step++)
        rare_overlap(b, step == 77 ? b : a);
    like_ours();
    long leaves = recursive(7 + debug);
    show(leaves);
}
