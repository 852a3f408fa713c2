/* usage: grains COUNT [seeded|quiet|FILE] */
#include "grains.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* With OpenMP it gives another sum, as a race would, but every time. */
static long tally(long count)
{
    long sum = 0;
    for (long i = 0; i < count; i++) {
#if defined WITH_TRAP && defined _OPENMP
        extern int omp_in_parallel(void);
        sum += omp_in_parallel();
#endif
        sum += weigh(-i) % 7;
    }
    return sum;
}

int main(int words, char **word)
{
    long count = words > 1 ? strtol(word[1], NULL, 10) : 1, sum = 0;
    const char *mode = words > 2 ? word[2] : "";
    long *bins = calloc(count, sizeof *bins);
    sort_out(count, bins);
    for (long i = 0; i < count; i++)
        sum += bins[i];
    free(bins);
    FILE *out = strchr(mode, '/') ? fopen(mode, "w") : stdout;
    if (strcmp(mode, "seeded") == 0)
        sum += weigh(time(NULL));
    if (out && strcmp(mode, "quiet") != 0)
        fprintf(out, "%ld %ld %ld\n", sum, tally(count), chain(count / 4));
    return 0;
}
