#include "templates.h"

void sweep_elsewhere(bool all)
{
    sweep(5);
    sweep(7.0);
    shared_inline(all);
}
