/* As indirect.c, for C++. */
#include "cases.h"

#include <array>
#include <complex>
#include <functional>
#include <map>
#include <vector>

static int limit = 100;

struct Plain {
    virtual double of(double x)
    {
        return x;
    }
    virtual ~Plain() = default;
};

struct Counting : Plain {
    int calls = 0;
    double of(double) override
    {
        return ++calls;
    }
};

/* expect iterator threaded */
static void iterator()
{
    std::vector<double> values(a, a + N);
    BEGIN(iterator);
    for (auto at = values.begin(), end = values.end(); at != end; ++at) {
        TASK;
        *at += 1;
    }
    END;
    show(values[N - 1]);
}

/* expect braced threaded */
static void braced()
{
    BEGIN(braced);
    for (int i{0}; i < N; i++) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect constructed threaded */
static void constructed()
{
    BEGIN(constructed);
    for (size_t i(0); i < N; i++) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect array_scratch threaded "lastprivate(work)" */
static void array_scratch()
{
    std::array<double, 2> work;
    BEGIN(array_scratch);
    for (int i = 0; i < N; i++) {
        TASK;
        work[0] = a[i];
        work[1] = 2;
        b[i] = work[0] * work[1];
    }
    END;
    show(work[0]);
}

/* expect inserts refused "adds any key" */
static void inserts()
{
    std::map<int, double> table{{0, 1}};
    BEGIN(inserts);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = table[a[i] > limit ? i : 0];
    }
    END;
    show(table.size());
}

/* expect overridden refused "never ran" */
static void overridden()
{
    Plain plain;
    Counting counting;
    Plain *object = limit < 9 ? &counting : &plain;
    BEGIN(overridden);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = object->of(a[i]);
    }
    END;
    show(0);
}

/* expect held refused "never ran, and it uses count" */
static void held()
{
    int count = 0;
    std::function<void(int)> visit = [&](int i) {
        if (a[i] > limit)
            count++;
    };
    BEGIN(held);
    for (int i = 0; i < N; i++) {
        TASK;
        visit(i);
    }
    END;
    show(count);
}

/* expect complex_sum threaded */
template <class Number> static Number total(Number sum)
{
    BEGIN(complex_sum);
    for (int i = 0; i < N; i++) {
        TASK;
        sum += Number(a[i]);
    }
    END;
    return sum;
}

/* expect other_instance refused "an instance of for_all that never ran" */
template <class Action> static void for_all(Action action)
{
    BEGIN(other_instance);
    for (int i = 0; i < N; i++) {
        TASK;
        action(i);
    }
    END;
}

/* expect caught_outside refused "throw" */
static void caught_outside()
{
    std::vector<double> table(limit < 100 ? 2 : N, 1.0);
    try {
        BEGIN(caught_outside);
        for (int i = 0; i < N; i++) {
            TASK;
            b[i] = table.at(i);
        }
        END;
    } catch (const std::exception &) {
        b[0] = -1;
    }
    show(0);
}

int main(int argc, char **)
{
    limit = argc > 1 ? 3 : limit;
    show(0);
    show(total(0.0));
    show(total(std::complex<double>()).real());
    for_all([](int i) { b[i] = a[i]; });
    if (argc > 1)
        for_all([](int i) { b[i + 1] = b[i] + 1; });
    show(0);
    iterator();
    braced();
    constructed();
    array_scratch();
    inserts();
    overridden();
    held();
    caught_outside();
}
