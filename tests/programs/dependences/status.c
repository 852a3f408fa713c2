/* The floating-point status is each thread's own. */
#include "cases.h"

#include <fenv.h>

/* expect divides refused "status" */
int main(int argc, char **argv)
{
    (void)argv;
    BEGIN(divides);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = 1 / (argc > 1 ? N - 1.0 - i : 1) > 0;
    }
    END;
    show(fetestexcept(FE_DIVBYZERO) != 0);

    /* expect afterwards threaded */
    BEGIN(afterwards);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] / 2;
    }
    END;
    show(0);
}
