/* A site of each shape that the page draws differently. Its names are markup, or secrets that a
 * redacted page must not give away. */
#include "work.h"

#include <advisor-annotate.h>
#include <stdio.h>

enum { ROWS = 200 };

static long secret_total, secret_chain[ROWS];

__attribute__((noinline)) static void secret_ramp(void)
{
    long total = 0;
    ANNOTATE_SITE_BEGIN(ramp);
#pragma omp parallel for schedule(runtime) reduction(+ : total)
    for (int i = 0; i < ROWS; i++) {
        ANNOTATE_ITERATION_TASK(secret_row);
        work(3000L * i); /* </script><img src="http://localhost/secret"><!-- */
        total += i;
    }
    ANNOTATE_SITE_END();
    secret_total += total;
}

__attribute__((noinline)) static void secret_queue(void)
{
    ANNOTATE_SITE_BEGIN(queue);
    for (int i = 0; i < ROWS; i++) {
        ANNOTATE_ITERATION_TASK(secret_row);
        work(50000);
        ANNOTATE_LOCK_ACQUIRE(&secret_total);
        work(50000);
        secret_total++;
        ANNOTATE_LOCK_RELEASE(&secret_total);
    }
    ANNOTATE_SITE_END();
}

__attribute__((noinline)) static void secret_recurrence(void)
{
    ANNOTATE_SITE_BEGIN(chain);
    for (int i = 1; i < ROWS; i++) {
        ANNOTATE_ITERATION_TASK(secret_row);
        work(40000);
        *(volatile long *)&secret_chain[i] = *(volatile long *)&secret_chain[i - 1] / 2 + i;
    }
    ANNOTATE_SITE_END();
}

static void secret_tree(int depth)
{
    ANNOTATE_SITE_BEGIN("</script><b onclick=secret()>&amp;@DATA@");
    for (int half = 0; half < 2; half++) {
        ANNOTATE_TASK_BEGIN(secret_half);
        depth ? secret_tree(depth - 1) : work(100000);
        ANNOTATE_TASK_END();
    }
    ANNOTATE_SITE_END();
}

int main(void)
{
    secret_ramp();
    secret_queue();
    secret_recurrence();
    secret_tree(4);
    printf("%ld\n", secret_total + secret_chain[ROWS - 1]);
    return 0;
}
