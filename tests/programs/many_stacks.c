/* With "paths", it seldom has the same stack twice. With "threads", it works in very brief ones. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static volatile double sink;

__attribute__((noinline)) static void *leaf(void *steps)
{
    for (long i = 0; i < (long)steps; i++)
        sink = sink / 3 + 1;
    return NULL;
}

/* Each case is another place of call. */
#define CALL(n)                                                                                    \
    case (n):                                                                                      \
        descend(depth - 1);                                                                        \
        sink += (n);                                                                               \
        break;
#define CALL_4(n) CALL(n) CALL((n) + 1) CALL((n) + 2) CALL((n) + 3)
#define CALL_16(n) CALL_4(n) CALL_4((n) + 4) CALL_4((n) + 8) CALL_4((n) + 12)

__attribute__((noinline)) static void descend(int depth)
{
    switch (depth ? rand() % 64 : -1) {
        CALL_16(0);
        CALL_16(16);
        CALL_16(32);
        CALL_16(48);
    default:
        leaf((void *)15000);
    }
}

int main(int count, char **arguments)
{
    if (count > 1 && strcmp(arguments[1], "paths") == 0) {
        for (int i = 0; i < 25000; i++)
            descend(60);
        return 0;
    }
    for (int i = 0; i < 3000; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, leaf, (void *)50000);
        pthread_join(thread, NULL);
    }
    return 0;
}
