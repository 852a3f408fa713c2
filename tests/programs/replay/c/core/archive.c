#include "../include/value.h"

int from_archive(void)
{
    return VALUE;
}
