/* A recursion whose tasks take two microseconds: the task queue is the cost.
 * schedules: tasks */
#include "kernel.h"

static double visit(int depth, double seed)
{
    double left, right;
    if (!depth)
        return burn(seed, 1200);
    ANNOTATE_SITE_BEGIN(work);
    ANNOTATE_TASK_BEGIN(left);
#pragma omp task shared(left)
    left = visit(depth - 1, 2 * seed);
    ANNOTATE_TASK_END();
    ANNOTATE_TASK_BEGIN(right);
#pragma omp task shared(right)
    right = visit(depth - 1, 2 * seed + 1);
    ANNOTATE_TASK_END();
#pragma omp taskwait
    ANNOTATE_SITE_END();
    return left + right;
}

int main(void)
{
    double result, started = now();
#pragma omp parallel
#pragma omp single
    result = visit(17, 1);
    return finish(started, result);
}
