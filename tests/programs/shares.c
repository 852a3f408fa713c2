/* usage: shares [ROUNDS]. Its functions take known shares of the time: 50%, 30% and 20%. */
#include <stdlib.h>

#define SPIN(steps)                                                                                \
    for (long k = 0; k < (steps); k++)                                                             \
    __asm__ volatile(".rept 16\n" SQUARE "\n.endr" : "+r"(value))
#ifdef __x86_64__
#define SQUARE "imul %0, %0"
#else
#define SQUARE "mul %0, %0, %0"
#endif

static volatile long unit = 20000;

__attribute__((noinline)) static long half(long value)
{
    long steps = 5 * unit;
    SPIN(steps); /* half */
    return value;
}

__attribute__((always_inline)) static inline long inlined(long value)
{
    long steps = 3 * unit;
    SPIN(steps);
    return value;
}

__attribute__((noinline)) static long recursive(long value, int depth)
{
    if (depth)
        return recursive(value, depth - 1) * recursive(value + 1, depth - 1);
    long steps = 2 * unit / 16;
    SPIN(steps);
    return value;
}

int main(int count, char **arguments)
{
    long value = count, rounds = count > 1 ? atol(arguments[1]) : 200;
    for (long round = 0; round < rounds; round++) { /* rounds */
        value = half(value);
        value = inlined(value);
        value += recursive(value, 4);
    }
    __asm__ volatile("" : : "r"(value));
    return 0;
}
