/* Every name here holds the word "secret", and each annotated line the word "quoted". It fails,
 * never reaches one site and leaves a task open, so that diagnoses mention them all. */
#include <advisor-annotate.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#define secret_macro(condition) if (condition)

static volatile double secret_sum, secret_last;

__attribute__((noinline)) static void secret_routine(long steps)
{
    /* clang-format off */
    secret_macro(steps > 0)
        for (long k = 0; k < steps; k++)
            secret_sum = secret_sum * 0.5 + 1; /* quoted */
    /* clang-format on */
}

__attribute__((noinline)) static void secret_solver(long steps)
{
    ANNOTATE_SITE_BEGIN(secret_outer); /* quoted */
    for (int i = 0; i < 8; i++) {
        ANNOTATE_ITERATION_TASK(secret_row); /* quoted */
        ANNOTATE_SITE_BEGIN(secret_inner);   /* quoted */
        for (int k = 0; k < 8; k++) {
            ANNOTATE_TASK_BEGIN(secret_cell); /* quoted */
            secret_routine(steps);
            if (k != 3)
                ANNOTATE_TASK_END();
        }
        ANNOTATE_SITE_END();
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **arguments)
{
    prctl(PR_SET_NAME, "secret_thread");
    secret_solver(count > 1 ? strtol(arguments[1], NULL, 10) : 1000);
    ANNOTATE_SITE_BEGIN(secret_sweep); /* quoted */
    for (int i = 0; i < 8; i++) {
        ANNOTATE_ITERATION_TASK(secret_step); /* quoted */
        secret_last = i;
        usleep(10000);
    }
    ANNOTATE_SITE_END();
    if (count > 9) {
        ANNOTATE_SITE_BEGIN(secret_unused); /* quoted */
        ANNOTATE_SITE_END();
    }
    if (count > 1) /* outside any site, for a survey to offer */
        secret_routine(16 * strtol(arguments[1], NULL, 10));
    return count > 2;
}
