/* A site for each thing that threads fight over. Each runs for long enough to be sampled. */
#include <advisor-annotate.h>
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <memory>
#include <sys/mman.h>

enum { TASKS = 8, ELEMENTS = 4096, BLOCK_BYTES = 64 << 10 };

static long steps = 100000;
static std::atomic<long> progress;
alignas(64) static double sums[TASKS];
alignas(64) static double padded[TASKS][8];
static double field[ELEMENTS];

#define OPAQUE __attribute__((noinline)) static

OPAQUE void add_up(volatile double *sum)
{
    for (long k = 0; k < steps; k++)
        *sum = *sum + 1; /* adds up */
}

OPAQUE void atomics()
{
    ANNOTATE_SITE_BEGIN(atomics);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (long k = 0; k < steps; k++)
            progress++;
    }
    ANNOTATE_SITE_END();
}

OPAQUE double
read_copy(std::shared_ptr<double> value) // NOLINT(performance-unnecessary-value-param)
{
    __asm__ volatile("" : : "r"(&value) : "memory");
    return *value;
}

OPAQUE void owners()
{
    auto value = std::make_shared<double>(1);
    ANNOTATE_SITE_BEGIN(owners);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        double sum = 0;
        for (long k = 0; k < steps; k++)
            sum += read_copy(value);
        padded[i][0] = sum;
    }
    ANNOTATE_SITE_END();
}

OPAQUE void neighbours()
{
    ANNOTATE_SITE_BEGIN(neighbours);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        add_up(&sums[i]);
    }
    ANNOTATE_SITE_END();
}

OPAQUE void apart()
{
    ANNOTATE_SITE_BEGIN(apart);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        add_up(&padded[i][0]);
    }
    ANNOTATE_SITE_END();
}

OPAQUE void columns()
{
    static volatile double matrix[ELEMENTS][TASKS];
    ANNOTATE_SITE_BEGIN(columns);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (long k = 0; k < steps; k++)
            matrix[k % ELEMENTS][i] = matrix[k % ELEMENTS][i] + 1; /* down a column */
    }
    ANNOTATE_SITE_END();
}

OPAQUE void dice()
{
    ANNOTATE_SITE_BEGIN(dice);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (long k = 0; k < steps; k++)
            random();
    }
    ANNOTATE_SITE_END();
}

OPAQUE void lines()
{
    static FILE *log = fopen("/dev/null", "w");
    ANNOTATE_SITE_BEGIN(lines);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (long k = 0; k < steps / 10; k++)
            fprintf(log, "%ld %g\n", k, field[i]);
    }
    ANNOTATE_SITE_END();
}

OPAQUE void mappings()
{
    ANNOTATE_SITE_BEGIN(mappings);
    for (long i = 0; i < steps / 100; i++) {
        ANNOTATE_ITERATION_TASK(task);
        void *block =
            mmap(nullptr, BLOCK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        *static_cast<volatile char *>(block) = 1;
        munmap(block, BLOCK_BYTES);
    }
    ANNOTATE_SITE_END();
}

OPAQUE void handover()
{
    for (int i = 1; i < ELEMENTS; i++)
        field[i] += field[i - 1] / 4; /* serial */
    ANNOTATE_SITE_BEGIN(handover);
    for (int i = 0; i < TASKS; i++) {
        ANNOTATE_ITERATION_TASK(task);
        for (int k = i * ELEMENTS / TASKS; k < (i + 1) * ELEMENTS / TASKS; k++)
            field[k] = 1 / (field[k] + 1);
    }
    ANNOTATE_SITE_END();
}

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*run)();
    } cases[] = {{"atomics", atomics}, {"owners", owners},     {"neighbours", neighbours},
                 {"apart", apart},     {"columns", columns},   {"dice", dice},
                 {"lines", lines},     {"mappings", mappings}, {"handover", handover}};
    bool is_brief = count > 2;
    steps = is_brief ? 100 : steps;
    for (const auto &one : cases)
        if (count > 1 && strcmp(words[1], one.name) == 0)
            do
                one.run();
            while (!is_brief && clock() < CLOCKS_PER_SEC / 2);
    return 0;
}
