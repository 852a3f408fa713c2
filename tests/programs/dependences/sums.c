/* Sums that no plain clause can name. An argument gives another input. */
#include "cases.h"

static int n, limit;

/* expect section threaded "for" */
static void section(int m, double *y)
{
    BEGIN(section);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 1; j <= m; j++)
            y[j - 1] = y[j - 1] + a[i] * j;
    }
    END;
    show(0);
}

/* expect small_section threaded "reduction(+:y[1:3])" */
static void small_section(double *y)
{
    BEGIN(small_section);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 1; j < 4; j++)
            y[j] += a[i] * j;
    }
    END;
    show(0);
}

/* expect rows threaded */
static void rows(int m, double (*y)[4])
{
    BEGIN(rows);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < m; j++)
            for (int k = 0; k < 4; k++)
                y[j][k] -= a[i] + k;
    }
    END;
    show(0);
}

/* expect strided threaded */
static void strided(int m, int width, double *y)
{
    BEGIN(strided);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < m; j++)
            for (int k = 0; k < 3; k++)
                y[j * width + k] += a[i];
    }
    END;
    show(0);
}

/* expect past_the_end needs-clauses y=reduction:+ */
static void past_the_end(int m)
{
    double *y = calloc(m, sizeof *y);
    BEGIN(past_the_end);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < 1000; j++)
            if (j < m)
                y[j] += a[i];
    }
    END;
    show(y[0] + y[m - 1]);
    free(y);
}

/* expect allocated needs-clauses bins=reduction:+ */
static void allocated(void)
{
    int count = n + 23;
    long *bins = calloc(count, sizeof *bins);
    BEGIN(allocated);
    for (int i = 0; i < n; i++) {
        TASK;
        bins[(int)a[i] + 7]++;
    }
    END;
    show((double)(bins[3] + 100 * bins[20]));
    free(bins);
}

/* expect scattered needs-clauses y=atomic */
static void scattered(double *y)
{
    BEGIN(scattered);
    for (int i = 0; i < n; i++) {
        TASK;
        int k = (int)a[i] + 7;
        if (i % 3)
            y[k] = y[k] + a[i] - a[i + 1];
        else
            y[k + 1]--;
    }
    END;
    show(0);
}

/* expect scattered_later needs-clauses y=atomic */
static void scattered_later(double *y)
{
    int where[N];
    for (int i = 0; i < N; i++)
        where[i] = n < N ? i : i % 2;
    BEGIN(scattered_later);
    for (int i = 0; i < n; i++) {
        TASK;
        y[where[i]] += a[i];
    }
    END;
    show(0);
}

/* expect greatest needs-clauses y=atomic */
static void greatest(double *y)
{
    BEGIN(greatest);
    for (int i = 0; i < n; i++) {
        TASK;
        int k = ((int)a[i] + 7) / 8;
        if (a[i + 1] > y[k])
            y[k] = a[i + 1];
    }
    END;
    show(0);
}

/* expect made_atomic independent */
static void made_atomic(double *y)
{
    BEGIN(made_atomic);
    for (int i = 0; i < n; i++) {
        TASK;
#pragma omp atomic
        y[(int)a[i] + 7] += i;
    }
    END;
    show(0);
}

static long calls;

static double counted(double x)
{
    calls++;
    return 2 * x;
}

/* expect counter needs-clauses calls=atomic */
static void counter(void)
{
    BEGIN(counter);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = counted(a[i]);
    }
    END;
    show((double)calls);
}

static long tickets;

static long take_ticket(void)
{
    return tickets++;
}

/* expect counter_used refused "tickets" */
static void counter_used(void)
{
    BEGIN(counter_used);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = (double)take_ticket();
    }
    END;
    show(0);
}

struct totals {
    double sum, most, scale, bins[4];
    int count;
};

/* expect members needs-clauses s.most=reduction:max s.sum=reduction:+ */
static void members(void)
{
    struct totals s = {.sum = 3, .most = -99, .scale = 2};
    BEGIN(members);
    for (int i = 0; i < n; i++) {
        TASK;
        s.sum += a[i] * s.scale;
        s.most = fmax(s.most, a[i]);
    }
    END;
    show(s.sum + 1000 * s.most);
}

/* expect pointed_members needs-clauses s->bins=reduction:+ s->count=reduction:+ */
static void pointed_members(struct totals *s, struct totals *none)
{
    BEGIN(pointed_members);
    for (int i = 0; i < n; i++) {
        TASK;
        s->count++;
        for (int k = 0; k < 4; k++)
            s->bins[k] += a[i] * k;
    }
    END;
    show(s->count + s->bins[3] + !none);
}

/* expect optional threaded */
static void optional(double *sum)
{
    BEGIN(optional);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = a[i];
        if (sum)
            *sum += a[i];
    }
    END;
    show(0);
}

/* expect optional_array threaded */
static void optional_array(int m, double *y)
{
    BEGIN(optional_array);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < m; j++)
            if (y)
                y[j] += a[i];
    }
    END;
    show(0);
}

/* expect no_iterations threaded */
static void no_iterations(int count, const struct totals *s, double *y)
{
    BEGIN(no_iterations);
    for (int i = 0; i < count; i++) {
        TASK;
        for (int j = 0; j < s->count / count; j++)
            y[j] += a[i];
    }
    END;
    show(0);
}

static void add_to(struct totals *totals, double x)
{
    totals->sum += x * totals->scale;
    totals->count++;
}

/* expect in_callee needs-clauses s.count=reduction:+ s.sum=reduction:+ */
static void in_callee(void)
{
    struct totals s = {.sum = 1, .scale = 3};
    BEGIN(in_callee);
    for (int i = 0; i < n; i++) {
        TASK;
        add_to(&s, a[i]);
    }
    END;
    show(s.sum + s.count);
}

/* expect substitution needs-clauses x=reduction:+ */
static void substitution(double *x)
{
    for (int row = 2; row < 8; row++) {
        BEGIN(substitution);
        for (int j = 0; j < row; j++) {
            TASK;
            x[row] -= x[j] * j;
        }
        END;
    }
    show(0);
}

/* expect overlapping refused "y" */
static void overlapping(double *y, const double *x)
{
    BEGIN(overlapping);
    for (int i = 0; i < 5; i++) {
        TASK;
        for (int j = 0; j < 3; j++)
            y[j] += x[j];
    }
    END;
    show(0);
}

/* expect read_by_another refused "same memory" */
static void read_by_another(double *sum, const double *seen)
{
    BEGIN(read_by_another);
    for (int i = 0; i < n; i++) {
        TASK;
        *sum += a[i];
        b[i] = *seen;
    }
    END;
    show(0);
}

/* expect temporary needs-clauses s=reduction:+ t=private */
static void temporary(void)
{
    double s = 1, t;
    BEGIN(temporary);
    for (int i = 0; i < n; i++) {
        TASK;
        t = s;
        for (int k = 0; k < 3; k++)
            t += a[i] * k;
        s = t + 1;
    }
    END;
    show(s);
}

/* expect temporary_escapes refused "on s" */
static void temporary_escapes(void)
{
    double s = 1;
    BEGIN(temporary_escapes);
    for (int i = 0; i < n; i++) {
        TASK;
        double t = s + a[i];
        s = t;
        b[i] = t;
    }
    END;
    show(s);
}

static double larger(double x, double y)
{
    if (x > y)
        return x;
    return y;
}

static double smaller(double x, double y)
{
    return x < y ? x : y;
}

/* expect own_max needs-clauses high=reduction:max low=reduction:min */
static void own_max(void)
{
    double high = -99, low = 99;
    BEGIN(own_max);
    for (int i = 0; i < n; i++) {
        TASK;
        high = larger(high, a[i]);
        low = smaller(a[i] * 2, low);
    }
    END;
    show(high * 1000 + low);
}

static double second_if_less(double x, double y)
{
    return x > y ? y : y + 1;
}

/* expect not_a_max refused "high" */
static void not_a_max(void)
{
    double high = -99;
    BEGIN(not_a_max);
    for (int i = 0; i < n; i++) {
        TASK;
        high = second_if_less(high, a[i]);
    }
    END;
    show(high);
}

/* expect wide needs-clauses q=reduction:+ z=reduction:+ */
static void wide(void)
{
    long double q = 0;
    _Complex double z = 0;
    BEGIN(wide);
    for (int i = 0; i < n; i++) {
        TASK;
        q += a[i];
        if (i % 2)
            z += a[i];
        else
            z -= 2 * a[i];
    }
    END;
    show((double)q + (double)z);
}

/* expect builtins independent */
static void builtins(void)
{
    static _Atomic int hits;
    static long total, mask;
    BEGIN(builtins);
    for (int i = 0; i < n; i++) {
        TASK;
        hits++;
        __atomic_fetch_add(&total, i, __ATOMIC_RELAXED);
        __sync_fetch_and_or(&mask, 1L << i % 9);
    }
    END;
    show((double)(hits + total + mask));
}

int main(int argc, char **argv)
{
    (void)argv;
    n = argc > 1 ? N : N / 2;
    limit = argc > 1 ? 5 : 12;
    show(0);
    section(n / 3, b);
    small_section(b);
    rows(n / 10, (double(*)[4])b);
    strided(n / 10, -5, b + 40);
    past_the_end(n / 6);
    allocated();
    scattered(b);
    scattered_later(b);
    greatest(b);
    made_atomic(b);
    counter();
    counter_used();
    members();
    pointed_members(&(struct totals){.count = 4}, NULL);
    optional(n < N ? &(double){0} : NULL);
    optional_array(n / 6, n < N ? b : NULL);
    no_iterations(n < N ? n : 0, n < N ? &(struct totals){.count = 90} : NULL, b);
    in_callee();
    substitution(a);
    overlapping(a, a);
    double both = 0;
    read_by_another(&both, &both);
    temporary();
    temporary_escapes();
    own_max();
    not_a_max();
    wide();
    builtins();
}
