/* Names that a spreadsheet, a page or a terminal would act on. Each site has one task that it
 * does not end, so that diagnoses quote these lines. */
#include "work.h"

#include <advisor-annotate.h>

static const char *const names[] = {
    "=HYPERLINK(\"x\",1)", " +1+1",         "-2+3",         "@SUM(A1)", "\uff1d1+1", "'quoted",
    "<b>&amp;]]></b>",     "a,b;c:d\te\nf", "\033[2J\r\xff"};

int main()
{
    for (const char *name : names) {
        Annotate::SiteBegin(name);
        for (int i = 0; i < 20; i++) {
            Annotate::TaskBegin(name); // <i>"a", &b</i>
            work(1000000);
            if (i != 7)
                Annotate::TaskEnd();
        }
        Annotate::SiteEnd();
    }
}
