// Dependences in code that looks like threadcast's own, or like the C library's allocator.
#include <advisor-annotate.h>
#include <cstdio>
#include <cstdlib>

enum { N = 20 };
static long chain[N];
static void *blocks[N];
alignas(16) static char pool[1 << 20];
static size_t used;

static void *take(size_t size)
{
    used += (size + 15) & -16UL;
    return pool + sizeof pool - used;
}

#ifdef OWN_MALLOC
extern "C" void *malloc(size_t size)
{
    return take(size);
}

extern "C" void free(void *)
{
}
#else
void *operator new(size_t size)
{
    return take(size);
}

void operator delete(void *) noexcept
{
}

void operator delete(void *, size_t) noexcept
{
}
#endif

#define STEP(name)                                                                                 \
    extern "C" void name(int i)                                                                    \
    {                                                                                              \
        chain[i] = chain[i - 1] + 1;                                                               \
    }
STEP(annotate_site_begin_x)
STEP(tcr_align)
STEP(was_called_before)
STEP(threadcast_step)

int main()
{
    void (*const steps[])(int) = {annotate_site_begin_x, tcr_align, was_called_before,
                                  threadcast_step};
    const char *const names[] = {"annotate", "tcr", "was_called", "threadcast"};
    for (int k = 0; k < 4; k++) {
        Annotate::SiteBegin(names[k]);
        for (int i = 1; i < N; i++) {
            ANNOTATE_ITERATION_TASK(step);
            steps[k](i);
        }
        ANNOTATE_SITE_END();
    }
    ANNOTATE_SITE_BEGIN(arrays);
    for (int i = 0; i < N; i++) {
        ANNOTATE_ITERATION_TASK(step);
        blocks[i] = new long[4];
    }
    ANNOTATE_SITE_END();
    std::printf("%ld %d\n", chain[N - 1], blocks[0] != nullptr);
}
