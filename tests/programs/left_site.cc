/* A site of class Annotate is left by a return, and another begins later. The argument says where
 * on the stack. */
#include <advisor-annotate.h>
#include <string>

#define APART __attribute__((noinline)) static

static volatile int calls;

APART void whole_site(const char *name)
{
    Annotate::SiteBegin(name);
    Annotate::IterationTask("piece");
    Annotate::SiteEnd();
    calls = 1;
}

/* Returns in task `last`, or before the first. */
APART void search(int last)
{
    Annotate::SiteBegin("search");
    if (last == 0)
        return;
    for (int i = 1; i <= 20; i++) {
        Annotate::IterationTask("probe");
        if (i == last)
            return;
        if (i == 15)
            whole_site("inside");
    }
    Annotate::SiteEnd();
    calls = 1;
}

APART void search_below()
{
    volatile int pad[200] = {0};
    search(10);
    calls = pad[0];
}

/* Its array is never filled, so it keeps what earlier calls left there. */
APART void later_below()
{
    volatile int pad[4000];
    pad[0] = 0;
    whole_site("later");
    calls = pad[0];
}

int main(int count, char **arguments)
{
    const std::string how = arguments[count - 1];
    const bool starts_below = how == "shallower" || how == "elsewhere";
    const bool ends_below = how != "shallower" && how != "beside";
    const int last = how == "taskless" ? 0 : 10;
    search(30);
    search(30);
    starts_below ? search_below() : search(last);
    ends_below ? later_below() : whole_site("later");
}
