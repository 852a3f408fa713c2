/* Threads that an earlier site started keep the floating-point mode that they had. */
#include "cases.h"

#include <fenv.h>

int main(void)
{
    show(0);
    /* expect before either "sets it for one thread" */
    BEGIN(before);
    for (int i = 0; i < N; i++) {
        TASK;
        a[i] += 0.25;
    }
    END;
    fesetround(FE_UPWARD);
    /* expect after either "sets it for one thread" */
    BEGIN(after);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = lrint(a[i]);
    }
    END;
    show(0);
}
