#include "grains.h"

long weigh(long seed)
{
    unsigned long state = (unsigned long)seed + 1;
    for (int round = 0; round < 300; round++)
        state = (state ^ state >> 29) * 0xbf58476d1ce4e5b9UL;
    return (long)(state >> 40);
}

void sort_out(long count, long *bins)
{
    // clang-format off
    if (count > 0) for (long i = 0; i < count; i++) bins[i] = weigh(i) % 1000;
    // clang-format on
}

long chain(long count)
{
    long link = 0;
    for (long i = 0; i < count; i++)
        link = weigh(link);
    return link;
}
