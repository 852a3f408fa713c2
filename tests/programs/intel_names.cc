/* C++98 that relies on what Intel's header declares besides the annotations. */
#include <advisor-annotate.h>

#ifndef INTEL_ADVISOR_ANNOTATION_VERSION
#error the version is missing
#endif

int main()
{
    struct Local {
    } lock;
    for (int round = 0; round < 3; round++) {
        if (round == 1)
            Annotate::DisablePush(__itt_model_disable_collection);
        ANNOTATE_SITE_BEGIN(rounds);
        Annotate::IterationTask("round");
        ANNOTATE_LOCK_ACQUIRE(&lock);
        ANNOTATE_LOCK_RELEASE(&lock);
        ANNOTATE_SITE_END(rounds);
        if (round == 1)
            Annotate::DisablePop();
    }
    return EXIT_SUCCESS;
}
