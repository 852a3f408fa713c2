/* Scratch behind pointers. An argument gives another input. */
#include "cases.h"

static int n, limit;

static double fold(const double *x, int m)
{
    double sum = 0;
    for (int j = 0; j < m; j++)
        sum += x[j] * j;
    return sum;
}

/* expect argument needs-clauses work=lastprivate */
static void argument(int m, double *work)
{
    BEGIN(argument);
    for (int i = 0; i < 40; i++) {
        TASK;
        for (int j = 0; j < m; j++)
            work[j] = a[i] + j;
        b[i] = fold(work, m);
    }
    END;
    show(0);
}

/* expect gathered needs-clauses kept=private */
static void gathered(void)
{
    double *kept = malloc(n * sizeof *kept);
    BEGIN(gathered);
    for (int i = 0; i < n; i++) {
        TASK;
        int count = 0;
        for (int j = 0; j < n; j++)
            if (a[j] > a[i])
                kept[count++] = a[j];
        b[i] = fold(kept, count);
    }
    END;
    free(kept);
    show(0);
}

/* expect cleared threaded */
static void cleared(int m, double *work)
{
    BEGIN(cleared);
    for (int i = 0; i < n; i++) {
        TASK;
        memset(work, 0, m * sizeof *work);
        work[m - 1] = a[i];
        b[i] = fold(work, m);
    }
    END;
    show(work[m - 1]);
    free(work);
}

/* expect with_border threaded */
static void with_border(int m)
{
    double *work = calloc(m + 2, sizeof *work);
    work[0] = 7;
    BEGIN(with_border);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 1; j <= m; j++)
            work[j] = a[i] * j;
        b[i] = work[0] + fold(work, m + 2);
    }
    END;
    free(work);
    show(0);
}

/* expect carved threaded */
static void carved(int m)
{
    double *block = calloc(2 * m + N, sizeof *block), *first = block, *second = block + m,
           *out = second + m;
    BEGIN(carved);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < m; j++) {
            first[j] = a[i] + j;
            second[j] = first[j] * 2;
        }
        out[i] = fold(second, m) + fold(first, m);
    }
    END;
    show(fold(block, 2 * m + n));
    free(block);
}

/* expect triangle threaded */
static void triangle(double *work)
{
    BEGIN(triangle);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < i % 7; j++)
            work[j] = a[i] - j;
        b[i] = fold(work, i % 7);
    }
    END;
    free(work);
    show(0);
}

/* expect left_over refused "work" */
static void left_over(double *work)
{
    BEGIN(left_over);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j <= i % 7; j++)
            work[j] = a[i] - j;
        b[i] = fold(work, i % 7);
    }
    END;
    show(fold(work, 7));
    free(work);
}

/* expect no_extent refused "how much of it" */
static void no_extent(double *work)
{
    BEGIN(no_extent);
    for (int i = 0; i < n; i++) {
        TASK;
        int count = 0;
        while (count < a[i])
            work[count++] = i;
        b[i] = fold(work, count);
    }
    END;
    free(work);
    show(0);
}

struct solver {
    double *work, t;
    int m;
};

/* expect member needs-clauses solver->t=lastprivate solver->work=lastprivate */
static void member(struct solver *solver)
{
    BEGIN(member);
    for (int i = 0; i < n; i++) {
        TASK;
        solver->t = a[i] * 2;
        for (int j = 0; j < solver->m; j++)
            solver->work[j] = solver->t + j;
        b[i] = fold(solver->work, solver->m);
    }
    END;
    show(solver->t + solver->work[2]);
}

/* expect two_names refused "work" */
static void two_names(double *work, const double *same)
{
    BEGIN(two_names);
    for (int i = 0; i < 40; i++) {
        TASK;
        for (int j = 0; j < 4; j++)
            work[j] = a[i] + j;
        b[i] = same[2];
    }
    END;
    show(0);
}

/* expect shorter refused "work" */
static void shorter(int m, double *work)
{
    BEGIN(shorter);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < (a[i] > 4 * limit ? 1 : m); j++)
            work[j] = a[i] + j;
        b[i] = fold(work, m);
    }
    END;
    show(0);
}

/* expect one_line threaded */
static void one_line(int m)
{
    double *work = calloc(m, sizeof *work), *out = calloc(n, sizeof *out);
    BEGIN(one_line);
    for (int i = 0; i < n; i++) {
        TASK;
        /* clang-format off */
out[i] = i; for (int j = 0; j < m; j++) work[j] = a[i] + j; out[i] += work[m - 1];
        /* clang-format on */
    }
    END;
    show(fold(out, n));
    free(work);
    free(out);
}

static double *buffer;
static int width;

static double smoothed(int i)
{
    for (int j = 0; j < width; j++)
        buffer[j] = a[i] * j;
    return fold(buffer, width);
}

/* expect global threaded "copyin(buffer)" */
static void global(void)
{
    width = n / 6;
    buffer = calloc(width, sizeof *buffer);
    BEGIN(global);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = smoothed(i);
    }
    END;
    show(buffer[2]);
}

/* expect global_read threaded "copyin(buffer)" */
static void global_read(void)
{
    BEGIN(global_read);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = buffer[i % width];
    }
    END;
    show(0);
    free(buffer);
}

/* expect compared refused "work" */
static void compared(double *work, const double *other)
{
    BEGIN(compared);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < 4; j++)
            work[j] = a[i] * j;
        b[i] = fold(work, 4) + (work == other);
    }
    END;
    show(0);
}

/* expect stale refused "work" */
static void stale(double *work)
{
    BEGIN(stale);
    for (int i = 0; i < 40; i++) {
        TASK;
        b[i] = work[1];
        for (int j = 0; j < 4; j++)
            work[j] = a[i] + j;
    }
    END;
    show(0);
}

/* expect per_thread independent */
static void per_thread(void)
{
    static _Thread_local double own[3];
    BEGIN(per_thread);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < 3; j++)
            own[j] = a[i] + j;
        b[i] = fold(own, 3);
    }
    END;
    show(0);
}

int main(int argc, char **argv)
{
    (void)argv;
    n = argc > 1 ? N : N / 2;
    limit = argc > 1 ? 5 : 12;
    show(0);
    argument(n / 6, (double[N]){0});
    gathered();
    cleared(n / 6, calloc(n, sizeof(double)));
    with_border(n / 6);
    carved(n / 6);
    triangle(malloc(N * sizeof(double)));
    left_over(calloc(N, sizeof(double)));
    no_extent(calloc(N, sizeof(double)));
    member(&(struct solver){.work = (double[N]){0}, .m = n / 5});
    double both[4];
    two_names(both, both);
    shorter(n / 6, (double[N]){0});
    one_line(n / 6);
    global();
    global_read();
    double *block = calloc(4, sizeof *block);
    compared(block, block);
    free(block);
    stale((double[4]){0});
    per_thread();
}
