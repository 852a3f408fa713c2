/* Values that one iteration leaves, where the data has many ties; second indexes; output; and
 * nests. An argument gives another input. */
#include "cases.h"

static int n, limit;

/* expect first_least needs-clauses at=selected least=selected */
static void first_least(void)
{
    double least = 99;
    int at = -1;
    BEGIN(first_least);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] < least) {
            least = a[i];
            at = i;
        }
    }
    END;
    show(least * 100 + at);
}

/* expect last_greatest needs-clauses at=selected most=selected */
static void last_greatest(void)
{
    double most = -99;
    int at[2] = {-1, -1};
    BEGIN(last_greatest);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int j = 0; j < 3; j++)
            if (i % 2 && most <= a[i] / 4 - j % 2) {
                at[0] = i;
                at[1] = j;
                most = a[i] / 4 - j % 2;
            }
    }
    END;
    show(most * 1000 + at[0] * 10 + at[1]);
}

/* expect position_only needs-clauses at=selected */
static void position_only(void)
{
    int at = 0;
    BEGIN(position_only);
    for (int i = n - 1; i >= 0; i--) {
        TASK;
        if (fabs(a[i]) > fabs(a[at]))
            at = i;
    }
    END;
    show(at);
}

/* expect skipping threaded */
static void skipping(double *least, int *at)
{
    *least = 99;
    int kept = *at;
    BEGIN(skipping);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] >= *least)
            continue;
        *least = a[i];
        *at = i;
    }
    END;
    show(*at);
    *at = kept;
}

/* expect none_better needs-clauses at=selected least=selected */
static void none_better(void)
{
    double least = n < N ? 0 : -99;
    int at = -1;
    BEGIN(none_better);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] < least) {
            least = a[i];
            at = i;
        }
    }
    END;
    show(least * 100 + at);
}

/* expect first_candidate needs-clauses at=selected least=selected twice=selected */
static void first_candidate(void)
{
    double least = 0;
    int at = -1, twice = 0;
    BEGIN(first_candidate);
    for (int i = 0; i < n; i++) {
        TASK;
        if (at < 0 || a[i] + 9 < least)
            least = a[i] + 9, at = i, twice = 2 * i;
    }
    END;
    show(least * 1000 + at + twice);
}

/* expect records refused "least" */
static void records(void)
{
    double least = 99;
    BEGIN(records);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] < least) {
            least = a[i];
            b[i] = 1;
        }
    }
    END;
    show(least);
}

/* expect runner_up refused "least" */
static void runner_up(void)
{
    double least = 99, second = 99;
    BEGIN(runner_up);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] < least) {
            second = least;
            least = a[i];
        }
    }
    END;
    show(least + second);
}

/* expect last_match needs-clauses found=selected last=selected */
static void last_match(void)
{
    int last = -1, found = 0;
    BEGIN(last_match);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] > limit)
            last = i;
        if (a[i] < -limit)
            found = 1;
    }
    END;
    show(last * 10 + found);
}

static int clipped;

static double clip(double x)
{
    if (x < limit)
        return x;
    clipped = 1;
    return limit;
}

/* expect flag_in_callee needs-clauses clipped=atomic */
static void flag_in_callee(void)
{
    BEGIN(flag_in_callee);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = clip(a[i]);
    }
    END;
    show(clipped);
}

/* expect cursor threaded "linear(k:2)" */
static void cursor(void)
{
    int k = 1;
    BEGIN(cursor);
    for (int i = 0; i < n / 2; i++) {
        TASK;
        b[k++] = a[i];
        b[k++] = i;
    }
    END;
    show(k);
}

/* expect stride threaded "linear(p:step)" */
static void stride(int step)
{
    double *p = b;
    BEGIN(stride);
    for (int i = 0; i < n; i++) {
        TASK;
        *p = a[i];
        p += step;
    }
    END;
    show((double)(p - b));
}

/* expect standing threaded "if(step != 0)" */
static void standing(int step)
{
    int k = 0;
    BEGIN(standing);
    for (int i = 0; i < n; i++) {
        TASK;
        b[k] = b[k] / 2 + a[i];
        k += step;
    }
    END;
    show(k);
}

/* expect far_apart refused "with more iterations" */
static void far_apart(void)
{
    int k = 0;
    BEGIN(far_apart);
    for (int i = 0; i < n / 2; i++) {
        TASK;
        k++;
        a[k + 20] = a[k] + i;
    }
    END;
    show(0);
}

/* expect packed threaded "linear(k:" */
static void packed(int m)
{
    int k = 0;
    BEGIN(packed);
    for (int i = 0; i < 10; i++) {
        TASK;
        for (int j = 0; j < m; j++)
            b[k++] = a[i] * j;
    }
    END;
    show(k);
}

/* expect in_head threaded "linear(k:-1)" */
static void in_head(void)
{
    BEGIN(in_head);
    for (int i = 0, k = n - 1; i < n; i++, k--) {
        TASK;
        b[k] = a[i];
    }
    END;
    show(0);
}

/* expect compaction refused "ANNOTATE_LOCK_ACQUIRE" */
static void compaction(void)
{
    int k = 0;
    BEGIN(compaction);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] > 0)
            b[k++] = a[i];
    }
    END;
    show(k);
}

/* expect printing threaded "ordered schedule(static,1)" */
static void printing(void)
{
    BEGIN(printing);
    for (int i = 0; i < n; i++) {
        TASK;
        double x = a[i] * a[i];
        printf("%d ", i);
        if (x > limit)
            printf("%g\n", x);
    }
    END;
}

/* expect warning threaded "ordered schedule(static)" */
static void warning(void)
{
    BEGIN(warning);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = a[i];
        if (a[i] > 4 * limit - 9)
            printf("%d is too large\n", i);
    }
    END;
    show(0);
}

/* expect message threaded */
static void message(void)
{
    BEGIN(message);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = a[i];
        if (a[i] > 99)
            fprintf(stderr, "%d is too large\n", i);
    }
    END;
    show(0);
}

/* expect few threaded "collapse(2)" */
static void few(void)
{
    double grid[3][N] = {{0}}, sum = 0, t;
    BEGIN(few);
    for (int i = 0; i < 3; i++) {
        TASK;
        for (int j = 0; j < n; j++) {
            t = a[j] * i;
            grid[i][j] = t;
            sum += t;
        }
    }
    END;
    show(sum + grid[2][7]);
}

/* expect few_flat threaded "collapse(2)" */
static void few_flat(int m, double *y)
{
    BEGIN(few_flat);
    for (int i = 0; i < 3; i++) {
        TASK;
        for (int j = 0; j < m; j++)
            y[i * m + j] = a[j] + i;
    }
    END;
    show(0);
}

/* expect few_recurrences independent */
static void few_recurrences(void)
{
    double grid[2][N] = {{1}, {2}};
    BEGIN(few_recurrences);
    for (int i = 0; i < 2; i++) {
        TASK;
        for (int j = 1; j < n; j++)
            grid[i][j] = grid[i][j - 1] + a[j];
    }
    END;
    show(grid[0][n - 1] + grid[1][n - 1]);
}

/* expect few_in_place independent */
static void few_in_place(double (*out)[N / 2], double (*in)[N / 2])
{
    BEGIN(few_in_place);
    for (int i = 0; i < 2; i++) {
        TASK;
        for (int j = 1; j < N / 2; j++)
            out[i][j] = in[i][j - 1] + 1;
    }
    END;
    show(0);
}

/* expect random_numbers refused "seeded from its index" */
static void random_numbers(void)
{
    BEGIN(random_numbers);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = rand() % 5;
    }
    END;
    show(0);
}

/* expect shift refused "write to a second" */
static void shift(void)
{
    BEGIN(shift);
    for (int i = 0; i < n; i++) {
        TASK;
        a[i] = a[i + 1];
    }
    END;
    show(0);
}

/* expect prefix refused "scan" */
static void prefix(void)
{
    BEGIN(prefix);
    for (int i = 0; i < n; i++) {
        TASK;
        a[i + 1] = a[i] + b[i];
    }
    END;
    show(0);
}

/* expect sweep refused "further in" */
static void sweep(void)
{
    double grid[4][N] = {{1, 2}};
    BEGIN(sweep);
    for (int i = 1; i < 4; i++) {
        TASK;
        for (int j = 0; j < n; j++)
            grid[i][j] = grid[i - 1][j] * 2;
    }
    END;
    show(grid[3][1]);
}

int main(int argc, char **argv)
{
    (void)argv;
    n = argc > 1 ? N : N / 2;
    limit = argc > 1 ? 5 : 12;
    show(0);
    first_least();
    last_greatest();
    position_only();
    skipping(&b[N], &limit);
    none_better();
    first_candidate();
    records();
    runner_up();
    last_match();
    flag_in_callee();
    cursor();
    stride(n < N ? 2 : 1);
    standing(n < N ? 1 : 0);
    far_apart();
    packed(n / 10);
    in_head();
    compaction();
    printing();
    warning();
    message();
    few();
    few_flat(n / 3, b);
    few_recurrences();
    few_in_place((double(*)[N / 2]) a, (double(*)[N / 2]) a);
    random_numbers();
    shift();
    prefix();
    sweep();
}
