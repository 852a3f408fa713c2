/* Prints one result, and what its argument names. WRONG in the environment changes the result. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

static double now(void)
{
    struct timeval value;
    gettimeofday(&value, NULL);
    return value.tv_sec + value.tv_usec * 1e-6;
}

static void print_times(int result, double began, time_t whole)
{
    double middle = now(), ended = now(), seconds = ended - began;
    int minutes = (int)seconds / 60;
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    printf("sum %d in %.6f, %.1f%% of it first\n", result, seconds,
           100 * (middle - began) / seconds);
    printf("%g per second\n%ld\n%ld kB\n", 1e6 / seconds, (long)(time(NULL) - whole),
           used.ru_maxrss);
    printf("%.3f\n", (double)clock() / CLOCKS_PER_SEC);
    printf("%02d:%02d:%05.2f\n", minutes / 60, minutes % 60, seconds - minutes * 60);
    if (seconds > 1)
        printf("sum %d took %d min %.1f s\n", result, minutes, seconds - minutes * 60);
    else
        printf("sum %d took %.3f ms\n", result, seconds * 1e3);
    if (seconds > 1)
        printf("That was slow: %.1f\n", seconds);
}

static void write_dated_file(int result)
{
    char name[64];
    time_t date = time(NULL);
    strftime(name, sizeof name, "log-1.0_%Y%m%d_%H-%M-%S.txt", localtime(&date));
    FILE *file = fopen(name, "w");
    fprintf(file, "%s%.6f\npid %d sum %d\n", ctime(&date), now(), getpid(), result);
    fclose(file);
}

int main(int count, char **words)
{
    const char *what = count > 1 ? words[1] : "";
    int result = 42 + (getenv("WRONG") != NULL);
    time_t whole = time(NULL);
    double began = now();
    usleep(2000);
    if (strcmp(what, "times") == 0) {
        print_times(result, began, whole);
    } else if (strcmp(what, "dates") == 0) {
        write_dated_file(result);
    } else if (strcmp(what, "only-time") == 0) {
        printf("Time: %f s\n", now() - began);
    } else if (strcmp(what, "budget") == 0) {
        unsigned state = 1;
        while (now() - began < 0.01 || state % 2)
            state = state * 1103515245 + 12345 + (unsigned)((now() - began) * 1e3);
        printf("state %u\n", state);
    } else {
        srandom(strcmp(what, "seed-time") == 0    ? whole
                : strcmp(what, "seed-clock") == 0 ? clock()
                : strcmp(what, "seed-pid") == 0   ? getpid()
                                                  : 1);
        printf("mean waiting time: %.6f s\n", random() / (double)RAND_MAX);
    }
    return 0;
}
