/* A loop and a recursion, with OpenMP beside the annotations. Prints its team's size and its
 * input's first character. */
#include <advisor-annotate.h>
#include <stdio.h>
#include <unistd.h>

static void left_serial(void)
{
    ANNOTATE_SITE_BEGIN(left_serial);
    ANNOTATE_ITERATION_TASK(whole);
    usleep(12000);
    ANNOTATE_SITE_END();
}

static void loop(void)
{
    ANNOTATE_SITE_BEGIN(loop);
#pragma omp parallel for schedule(runtime)
    for (int i = 0; i < 16; i++) {
        ANNOTATE_ITERATION_TASK(nap);
        left_serial();
    }
    ANNOTATE_SITE_END();
}

static void tree(int depth)
{
    ANNOTATE_SITE_BEGIN(tree);
    for (int half = 0; half < 2; half++) {
        ANNOTATE_TASK_BEGIN(half);
#pragma omp task
        depth ? tree(depth - 1) : (void)usleep(12000);
        ANNOTATE_TASK_END();
    }
#pragma omp taskwait
    ANNOTATE_SITE_END();
}

int main(void)
{
    int team = 0;
    loop();
#pragma omp parallel reduction(+ : team)
    {
        team++;
#pragma omp single
        tree(3);
    }
    printf("%d %c\n", team, getchar());
    return 0;
}
