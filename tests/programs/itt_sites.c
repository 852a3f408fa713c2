/* For Intel's advisor-annotate.h or ours, as C or C++. With an argument it reaches no annotation.
 */
#ifdef ITT_BEFORE
#include <ittnotify.h>
#endif
#include <advisor-annotate.h>
#ifdef ITT_AFTER
#include <ittnotify.h>
#endif

#include "work.h"

static int total;

/* Its end becomes a jump when it is optimised. */
__attribute__((noinline)) static void inner(void)
{
    ANNOTATE_SITE_BEGIN("quoted name");
    for (int i = 0; i < 4; i++) {
        ANNOTATE_TASK_BEGIN(part);
        work(2000);
        ANNOTATE_LOCK_ACQUIRE(&total);
        total++;
        ANNOTATE_LOCK_RELEASE(&total);
        ANNOTATE_TASK_END();
    }
    ANNOTATE_SITE_END();
}

int main(int argc, char **argv)
{
    (void)argv;
    if (argc == 2)
        return 0;
    ANNOTATE_SITE_BEGIN(rows);
    for (int i = 0; i < 50; i++) {
        ANNOTATE_ITERATION_TASK(row);
        inner();
    }
    ANNOTATE_SITE_END();

    ANNOTATE_SITE_BEGIN(brief);
    for (int i = 0; i < 200000; i++) {
        ANNOTATE_ITERATION_TASK(step);
        work(300);
    }
    ANNOTATE_SITE_END();

    ANNOTATE_DISABLE_COLLECTION_PUSH;
    inner();
    ANNOTATE_DISABLE_COLLECTION_POP;

    if (argc > 2) {
        ANNOTATE_SITE_BEGIN(unreached);
        ANNOTATE_SITE_END();
        ANNOTATE_SITE_BEGIN(rows); /* a namesake */
        work(argc);
        ANNOTATE_SITE_END();
    }
#ifdef __cplusplus
    Annotate::SiteBegin("by class");
    for (int i = 0; i < 3; i++) {
        Annotate::IterationTask("member");
        work(2000);
    }
    Annotate::SiteEnd();
#endif
    return 0;
}
