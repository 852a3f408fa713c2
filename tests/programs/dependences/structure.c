/* Explicit tasks, nested and recursive sites, and annotations in odd places. */
#include "cases.h"

static double grid[N][N];

/* expect loop_of_tasks needs-clauses s=reduction:+ */
static void loop_of_tasks(void)
{
    double s = 0;
    BEGIN(loop_of_tasks);
    for (int i = 0; i < N; i++) {
        ANNOTATE_TASK_BEGIN(one);
        b[i] = a[i];
        s += a[i];
        ANNOTATE_TASK_END();
    }
    END;
    show(s);
}

/* expect halves independent */
static void halves(void)
{
    double left, right;
    BEGIN(halves);
    ANNOTATE_TASK_BEGIN(left);
    left = a[1] * 2;
    ANNOTATE_TASK_END();
    right = a[2] * 3;
    END;
    show(left + right);
}

/* expect too_soon dependent left=carried */
static void too_soon(void)
{
    double left, right;
    BEGIN(too_soon);
    ANNOTATE_TASK_BEGIN(left);
    left = a[1] * 2;
    ANNOTATE_TASK_END();
    right = left + 1;
    END;
    show(right);
}

typedef struct Node {
    struct Node *next;
    double value;
} Node;

static Node nodes[N];

/* expect list_of_tasks needs-clauses node=private */
static void list_of_tasks(void)
{
    BEGIN(list_of_tasks);
    for (Node *node = nodes; node; node = node->next) {
        ANNOTATE_TASK_BEGIN(one);
        node->value += 2;
        ANNOTATE_TASK_END();
    }
    END;
    show(nodes[7].value);
}

/* expect list dependent node=carried */
static void list(void)
{
    BEGIN(list);
    for (Node *node = nodes; node; node = node->next) {
        TASK;
        node->value += 2;
    }
    END;
}

/* expect refilled dependent b=carried */
static void refilled(void)
{
    BEGIN(refilled);
    for (int i = 0; i < N; i++) {
        b[0] = i;
        ANNOTATE_TASK_BEGIN(one);
        a[i] = b[0];
        ANNOTATE_TASK_END();
    }
    END;
}

/* expect looks_ahead independent */
static void looks_ahead(void)
{
    BEGIN(looks_ahead);
    for (int i = 0; i < N; i++) {
        if (a[i + 1] < 0)
            continue;
        ANNOTATE_TASK_BEGIN(one);
        a[i] = -1;
        ANNOTATE_TASK_END();
    }
    END;
    show(0);
}

/* expect fibonacci independent */
static int fibonacci(int n)
{
    int first, second;
    if (n < 2)
        return n;
    BEGIN(fibonacci);
    ANNOTATE_TASK_BEGIN(first);
    first = fibonacci(n - 1);
    ANNOTATE_TASK_END();
    second = fibonacci(n - 2);
    END;
    return first + second;
}

static double handed;

/* expect calls_itself needs-clauses handed=threadprivate */
static double calls_itself(int depth)
{
    if (depth)
        return handed * 2;
    BEGIN(calls_itself);
    for (int i = 0; i < N; i++) {
        TASK;
        handed = a[i];
        b[i] = calls_itself(1);
    }
    END;
    return 0;
}

/* expect overlapping dependent a=carried */
static void overlapping(int low, int high)
{
    if (high - low < 2) {
        a[low] = a[high] + 1;
        return;
    }
    BEGIN(overlapping);
    ANNOTATE_TASK_BEGIN(lower);
    overlapping(low, (low + high) / 2);
    ANNOTATE_TASK_END();
    ANNOTATE_TASK_BEGIN(upper);
    overlapping((low + high) / 2, high);
    ANNOTATE_TASK_END();
    END;
}

/* expect rows dependent grid=carried
 * expect row independent
 * expect columns independent
 * expect column dependent grid=carried */
static void nested(void)
{
    BEGIN(rows);
    for (int i = 1; i < N; i++) {
        ANNOTATE_ITERATION_TASK(outer);
        BEGIN(row);
        for (int j = 0; j < N; j++) {
            TASK;
            grid[i][j] = grid[i - 1][j] + a[j];
        }
        END;
    }
    END;
    BEGIN(columns);
    for (int j = 0; j < N; j++) {
        ANNOTATE_ITERATION_TASK(outer);
        BEGIN(column);
        for (int i = 1; i < N; i++) {
            TASK;
            grid[i][j] = grid[i][j] / 2 + grid[i - 1][j];
        }
        END;
    }
    END;
    show(grid[N - 1][7]);
}

/* expect both_loops independent */
static void both_loops(void)
{
    int i, j;
    BEGIN(both_loops);
    for (i = 0; i < 5; i++)
        for (j = 0; j < N; j++) {
            TASK;
            grid[i][j] = i + j;
        }
    END;
    show(grid[4][9]);
}

/* expect late_annotation not-checked */
static void late_annotation(void)
{
    BEGIN(late_annotation);
    for (int i = 1; i < N; i++) {
        b[i] = a[i - 1];
        TASK;
        a[i] = 5;
    }
    END;
}

/* GCC honours `register` even at -O0, and clang does not. Neither may get a directive.
 * expect in_register unsafe */
static void in_register(void)
{
    register int previous = 0;
    BEGIN(in_register);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = previous;
        previous = (int)a[i];
    }
    END;
}

/* expect one_task not-checked */
static void one_task(int n)
{
    BEGIN(one_task);
    for (int i = 0; i < n; i++) {
        TASK;
        a[i + 1] = a[i];
    }
    END;
}

/* expect late_instance dependent a=carried */
static void late_instance(int shift)
{
    BEGIN(late_instance);
    for (int i = 0; i < N; i++) {
        TASK;
        a[i + shift] = a[i];
    }
    END;
}

/* expect returning dependent the_loop's_end=carried */
static int returning(int from)
{
    BEGIN(returning);
    for (int i = from; i < N; i++) {
        TASK;
        if (a[i] > 12)
            return i;
    }
    END;
    return N;
}

/* expect around_return dependent b=carried */
static void around_return(void)
{
    BEGIN(around_return);
    for (int i = 0; i < 20; i++) {
        TASK;
        b[i + 1] = b[i] / 2 + returning(i);
    }
    END;
}

static void open_site(void)
{
    BEGIN(wrapped);
}

static void begin_task(void)
{
    TASK;
}

/* expect wrapped dependent previous=carried */
static void wrapped(void)
{
    double previous = 0;
    open_site();
    for (int i = 0; i < N; i++) {
        begin_task();
        b[i] = previous;
        previous = a[i];
    }
    END;
}

int main(void)
{
    for (int i = 0; i + 1 < N; i++)
        nodes[i].next = &nodes[i + 1];
    show(0);
    loop_of_tasks();
    halves();
    too_soon();
    list_of_tasks();
    list();
    refilled();
    show(fibonacci(9));
    show(calls_itself(0));
    looks_ahead();
    overlapping(0, N);
    nested();
    both_loops();
    late_annotation();
    in_register();
    one_task(1);
    for (int step = 0; step < 300; step++)
        late_instance(step >= 200);
    show(0);
    around_return();
    wrapped();
    return 0;
}
