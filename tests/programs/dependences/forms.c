/* Loop heads, nests, and values that get in or out of a loop by a side door. */
#include "cases.h"

static double grid[N][N], global, *kept;

static double through_kept(void)
{
    return *kept;
}

/* expect offset_test independent */
static void offset_test(void)
{
    int i;
    BEGIN(offset_test);
    for (i = 0; i + 1 < N; i++) {
        TASK;
        b[i] = a[i + 1];
    }
    END;
    show(0);
}

/* expect two_starts independent */
static void two_starts(void)
{
    int i, k;
    BEGIN(two_starts);
    for (k = 2, i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] * k;
    }
    END;
    show(0);
}

/* expect chosen_bound independent */
static void chosen_bound(void)
{
    int n = N, m = 50;
    BEGIN(chosen_bound);
    for (int i = 0; i < (n < m ? n : m); i++) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect real_index dependent x=carried */
static void real_index(void)
{
    double x;
    BEGIN(real_index);
    /* NOLINTNEXTLINE(clang-analyzer-security.FloatLoopCounter): that is the case */
    for (x = 0; x < N; x += 1) { /* NOLINT(clang-analyzer-security.FloatLoopCounter) */
        TASK;
        b[(int)x] = x;
    }
    END;
    show(0);
}

/* expect own_step dependent i=carried */
static void own_step(void)
{
    int i;
    BEGIN(own_step);
    for (i = 0; i < N; i += 1 + (i & 1)) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect own_bound unsafe */
static void own_bound(void)
{
    int ends[N] = {5, 5, 5, 5};
    BEGIN(own_bound);
    for (int i = 0; i < ends[i]; i++) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect collapsed needs-clauses t=lastprivate */
static void collapsed(void)
{
    int i, j;
    double t = 0;
    BEGIN(collapsed);
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++) {
            TASK;
            t = i + j;
            grid[i][j] = t;
        }
    END;
    show(t + grid[9][3]);
}

/* expect triangle independent */
static void triangle(void)
{
    int i, j;
    BEGIN(triangle);
    for (i = 0; i < N; i++)
        for (j = i; j < N; j++) {
            TASK;
            grid[i][j] = j;
        }
    END;
    show(grid[3][9]);
}

/* expect never_run needs-clauses t=lastprivate */
static void never_run(void)
{
    double t = 5;
    for (int n = 1; n >= 0; n--) {
        t += 7;
        BEGIN(never_run);
        for (int i = 0; i < n * 5; i++) {
            TASK;
            t = a[i];
            b[i] = t;
        }
        END;
    }
    show(t);
}

/* expect ragged_work needs-clauses work=private */
static void ragged_work(void)
{
    double work[5];
    memset(work, 0, sizeof work);
    for (int step = 0; step < 3; step++) {
        BEGIN(ragged_work);
        for (int i = 0; i < N; i++) {
            TASK;
            for (int j = 0; j <= i % 5; j++)
                work[j] = a[j];
            b[i] += work[i % 5];
        }
        END;
    }
    show(0);
}

/* expect records_kept needs-clauses r=lastprivate */
static void records_kept(void)
{
    struct {
        double x, y, z;
    } r[2];
    int k = 0;
    BEGIN(records_kept);
    for (int i = 0; i < N; i++) {
        TASK;
        r[0].y = a[i];
        b[i] = r[0].y;
    }
    END;
    show(r[k].y);
}

/* expect unused_results dependent out=carried */
static void unused_results(void)
{
    double out[7];
    BEGIN(unused_results);
    for (int i = 0; i < N; i++) {
        TASK;
        out[i % 7] = a[i];
    }
    END;
    show(0);
}

/* expect static_in_body needs-clauses t=threadprivate */
static void static_in_body(void)
{
    BEGIN(static_in_body);
    for (int i = 0; i < N; i++) {
        TASK;
        static double t;
        t = a[i];
        b[i] = t;
    }
    END;
    show(0);
}

/* expect kept_address dependent t=carried */
static void kept_address(void)
{
    double t;
    kept = &t;
    BEGIN(kept_address);
    for (int i = 0; i < N; i++) {
        TASK;
        t = a[i];
        b[i] = through_kept();
    }
    END;
    kept = NULL;
    show(0);
}

/* expect address_in_heap dependent global=carried */
static void address_in_heap(void)
{
    double **held = malloc(sizeof *held);
    *held = &global;
    BEGIN(address_in_heap);
    for (int i = 0; i < N; i++) {
        TASK;
        global = a[i];
        b[i] = **held;
    }
    END;
    free(held);
    show(0);
}

/* expect max_by_choice needs-clauses m=reduction:max */
static void max_by_choice(void)
{
    double m = 0;
    BEGIN(max_by_choice);
    for (int i = 0; i < N; i++) {
        TASK;
        m = m > fabs(a[i] - b[i]) ? m : fabs(a[i] - b[i]);
    }
    END;
    show(m);
}

/* expect unsigned_max dependent m=carried */
static void unsigned_max(void)
{
    int m = 0;
    BEGIN(unsigned_max);
    for (unsigned i = 0; i < N; i++) {
        TASK;
        if (i > (unsigned)m)
            m = (int)i;
    }
    END;
    show(m);
}

/* expect shared_index needs-clauses j=private */
static void shared_index(void)
{
    int j;
    BEGIN(shared_index);
    for (j = 0; j < N; j++) {
        TASK;
        b[j] = j;
    }
    for (int i = 0; i < N; i++) {
        TASK;
        for (j = 0; j < N; j++)
            grid[i][j] = i - j;
    }
    END;
    show(grid[9][3]);
}

/* expect before_switch needs-clauses t=private u=lastprivate */
static void before_switch(int choice)
{
    int i;
    double t, u = 0;
    BEGIN(before_switch);
    for (i = 0; i < N; i++) {
        TASK;
        u = a[i];
        if (u > 0) {
            t = u * u;
            b[i] = t;
        }
    }
    END;
    switch (choice) {
    case 0:
        u = 1; /* fall through */
    case 1:
        show(u);
        break;
    case 2:
        show(2);
        break;
    case 3:
        show(3);
        break;
    case 4:
        show(4);
        break;
    default:
        break;
    }
}

/* expect idle_jump dependent i=carried */
static void idle_jump(void)
{
    BEGIN(idle_jump);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > 1000)
            i = N;
    }
    END;
}

typedef struct {
    double x[6];
} Wide;

static double first_of(Wide wide)
{
    return wide.x[0];
}

/* expect by_value needs-clauses wide=private */
static void by_value(void)
{
    Wide wide;
    BEGIN(by_value);
    for (int i = 0; i < N; i++) {
        TASK;
        wide = (Wide){{a[i]}};
        b[i] = first_of(wide);
    }
    END;
    show(0);
}

int main(void)
{
    show(0);
    before_switch(1);
    idle_jump();
    by_value();
    shared_index();
    offset_test();
    two_starts();
    chosen_bound();
    real_index();
    own_step();
    own_bound();
    collapsed();
    triangle();
    never_run();
    ragged_work();
    records_kept();
    unused_results();
    static_in_body();
    kept_address();
    address_in_heap();
    max_by_choice();
    unsigned_max();
    return 0;
}
