#include "../include/value.h"

int from_library(void)
{
    return VALUE;
}
