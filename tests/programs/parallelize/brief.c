/* A great many brief instances of one loop, which take minutes to check to the end. */
#include <stdio.h>

static unsigned cells[64];

int main(void)
{
    unsigned seed = 1, left = 20000000;
    while (seed = seed * 1664525 + 1013904223, left--)
        for (unsigned i = 0; i < 8 + seed % 32; i++)
            cells[i] += seed >> i % 8;
    printf("%u\n", cells[9]);
    return 0;
}
