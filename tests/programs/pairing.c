/* Nesting and mismatches. The argument chooses one. */
#include <advisor-annotate.h>
#include <string.h>

#include "work.h"

#define APART __attribute__((noinline)) static
#define LOOP(name, count, body)                                                                    \
    ANNOTATE_SITE_BEGIN(name);                                                                     \
    for (int i = 0; i < (count); i++) {                                                            \
        ANNOTATE_ITERATION_TASK(name);                                                             \
        body;                                                                                      \
    }                                                                                              \
    ANNOTATE_SITE_END()

static volatile int zero;

static void descend(int depth)
{
    if (depth == 0)
        return;
    ANNOTATE_SITE_BEGIN(deep);
    ANNOTATE_TASK_BEGIN(rest);
    descend(depth - 1);
    ANNOTATE_TASK_END();
    ANNOTATE_TASK_BEGIN(here);
    work(500);
    ANNOTATE_TASK_END();
    ANNOTATE_SITE_END();
}

/* Small and inline, to tempt the compiler to inline it into itself. */
static inline void fibonacci(int n)
{
    if (n < 2)
        return;
    ANNOTATE_SITE_BEGIN(fibonacci);
    for (int less = 1; less <= 2; less++) {
        ANNOTATE_ITERATION_TASK(branch);
        fibonacci(n - less);
    }
    ANNOTATE_SITE_END();
}

static void spread(int depth)
{
    for (int i = 0; depth && i < 2; i++) {
        ANNOTATE_TASK_BEGIN(half);
        work(20000);
        spread(depth - 1);
        ANNOTATE_TASK_END();
    }
}

static void pong(int depth);

static void ping(int depth)
{
    LOOP(ping, 2, pong(depth));
}

static void pong(int depth)
{
    LOOP(pong, 2, depth ? ping(depth - 1) : work(20000));
}

/* Sites that call each other at random, and so in more chains than the trace has room for. */
static void tangle(int depth);

#define STRAND(name)                                                                               \
    case name: {                                                                                   \
        LOOP(name, 2, tangle(depth - 1));                                                          \
    } break;
/* clang-format off */
#define STRANDS(tens) \
    STRAND(tens##0) STRAND(tens##1) STRAND(tens##2) STRAND(tens##3) STRAND(tens##4) \
    STRAND(tens##5) STRAND(tens##6) STRAND(tens##7) STRAND(tens##8) STRAND(tens##9)
/* clang-format on */

__attribute__((noinline)) static void tangle(int depth)
{
    static unsigned random;
    unsigned strand = depth ? 10 + (random >> 16) % 30 : 0;
    random = random * 1103515245 + 12345;
    switch (strand) {
        STRANDS(1)
        STRANDS(2)
        STRANDS(3)
    default:
        work(500);
    }
}

/* It returns before its first task, after its second, or not early at all. */
#define SEARCH(how)                                                                                \
    ANNOTATE_SITE_BEGIN(search);                                                                   \
    if ((how) == 0)                                                                                \
        return;                                                                                    \
    for (int probe = 0; probe < 5; probe++) {                                                      \
        ANNOTATE_ITERATION_TASK(probe);                                                            \
        work(500);                                                                                 \
        if ((how) == 1 && probe == 1)                                                              \
            return;                                                                                \
    }                                                                                              \
    ANNOTATE_SITE_END()

APART void search_called(int how)
{
    SEARCH(how);
}

__attribute__((always_inline)) static inline void search_inlined(int how)
{
    SEARCH(how);
}

APART void later_sibling(void)
{
    volatile char large_frame[4096] = {0};
    LOOP(sibling, 6 + large_frame[0], work(500));
}

APART void begin_elsewhere(void)
{
    ANNOTATE_SITE_BEGIN(split);
}

APART void task_elsewhere(void)
{
    ANNOTATE_ITERATION_TASK(piece);
    work(500);
}

APART void end_elsewhere(void)
{
    ANNOTATE_SITE_END();
}

APART void split(void)
{
    ANNOTATE_SITE_BEGIN(around);
    for (int outer = 0; outer < 3 + zero; outer++) {
        ANNOTATE_ITERATION_TASK(turn);
        begin_elsewhere();
        for (int i = 0; i < 4; i++)
            task_elsewhere();
        end_elsewhere();
        begin_elsewhere();
        for (int i = 0; i < 2; i++) {
            ANNOTATE_ITERATION_TASK(direct);
            LOOP(innermost, 2, work(500));
        }
        ANNOTATE_SITE_END();
    }
    ANNOTATE_SITE_END();
}

APART void mistakes(void)
{
    for (int i = 0; i < 3; i++) {
        ANNOTATE_TASK_BEGIN(stray);
        ANNOTATE_TASK_END();
    }
    ANNOTATE_SITE_END(); /* nothing open */
    ANNOTATE_SITE_BEGIN(empty);
    work(500);
    ANNOTATE_SITE_END();
    ANNOTATE_SITE_BEGIN(locking);
    for (int i = 0; i < 10; i++) {
        ANNOTATE_ITERATION_TASK(item);
        ANNOTATE_LOCK_ACQUIRE(1); /* kept */
        work(500);
        if (i % 5 == 0)
            continue;
        ANNOTATE_LOCK_RELEASE(1);
    }
    ANNOTATE_SITE_END();
}

/* So short that the lock is only counted, and its mistakes must be too. */
APART void brief_locks(void)
{
    ANNOTATE_SITE_BEGIN(brief);
    for (int i = 0; i < 3000000; i++) {
        ANNOTATE_ITERATION_TASK(item);
        ANNOTATE_LOCK_ACQUIRE(2);
        work(20);
        if (i % 100000 != 99999)
            ANNOTATE_LOCK_RELEASE(2);
    }
    ANNOTATE_SITE_END();
}

APART void nested_in_array_scope(void)
{
    ANNOTATE_SITE_BEGIN(scoped);
    ANNOTATE_TASK_BEGIN(outer);
    {
        volatile char scratch[100 + zero];
        ANNOTATE_TASK_BEGIN(inner);
        scratch[0] = 0;
        work(500 + scratch[0]);
    }
    ANNOTATE_TASK_END();
    ANNOTATE_TASK_END();
    ANNOTATE_SITE_END();
}

APART void leak_called(void)
{
    ANNOTATE_SITE_BEGIN(parent);
    for (int i = 0; i < 60000 + 2 + zero; i++) {
        ANNOTATE_ITERATION_TASK(query);
        search_called(i % 3);
    }
    ANNOTATE_SITE_END();
}

APART void leak_inlined(void)
{
    ANNOTATE_SITE_BEGIN(parent);
    for (int i = 0; i < 300 + 2 + zero; i++) {
        ANNOTATE_ITERATION_TASK(query);
        search_inlined(i % 3);
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **arguments)
{
    const char *mode = count > 1 ? arguments[1] : "";
    if (strcmp(mode, "deep") == 0) {
        descend(10000 + zero);
    } else if (strcmp(mode, "fibonacci") == 0) {
        fibonacci(27 + zero);
    } else if (strcmp(mode, "spread") == 0) {
        ANNOTATE_SITE_BEGIN(spread);
        spread(7 + zero);
        ANNOTATE_SITE_END();
    } else if (strcmp(mode, "mutual") == 0) {
        ping(3 + zero);
    } else if (strcmp(mode, "tangle") == 0) {
        tangle(17 + zero);
    } else if (strcmp(mode, "called") == 0) {
        leak_called();
    } else if (strcmp(mode, "inlined") == 0) {
        leak_inlined();
    } else if (strcmp(mode, "sibling") == 0) {
        search_called(1 + zero);
        later_sibling();
    } else if (strcmp(mode, "split") == 0) {
        split();
    } else if (strcmp(mode, "mistakes") == 0) {
        mistakes();
    } else if (strcmp(mode, "brief") == 0) {
        brief_locks();
    } else if (strcmp(mode, "scoped") == 0) {
        nested_in_array_scope();
    } else if (strcmp(mode, "stray") == 0) {
        task_elsewhere();
    }
    return zero;
}
