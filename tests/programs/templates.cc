// Sites in templates, inline functions and lambdas; class Annotate; an exception out of a site.
#include "templates.h"

#include <stdexcept>
#include <string>

void sweep_elsewhere(bool all);

__attribute__((noinline)) static void throws(int at)
{
    ANNOTATE_SITE_BEGIN(thrown);
    for (int i = 0; i < 10; i++) {
        ANNOTATE_ITERATION_TASK(attempt);
        work(1000);
        if (i == at)
            throw std::runtime_error("enough");
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **) // NOLINT(bugprone-exception-escape)
{
    sweep(3);
    sweep_elsewhere(count > 5);
    shared_inline(count > 5);

    for (int phase = 0; phase < 6; phase++) {
        std::string name = "phase " + std::to_string(phase % 2);
        Annotate::SiteBegin(name.c_str());
        for (int i = 0; i < 4; i++) {
            Annotate::IterationTask("part");
            Annotate::LockAcquire(&name);
            work(1000);
            Annotate::LockRelease(&name);
        }
        Annotate::SiteEnd();
    }

    [] {
        ANNOTATE_SITE_BEGIN(in_lambda);
        for (int i = 0; i < 8; i++) {
            ANNOTATE_ITERATION_TASK(catching);
            try {
                throws(2);
            } catch (const std::exception &) {
            }
        }
        ANNOTATE_SITE_END();
    }();
}
