/* As unseen.c, for the classes and exceptions of C++. */
#include "cases.h"

#include <stdexcept>
#include <utility>
#include <vector>

static int limit = 100;

struct Unique {
    double scale = 2, x = 0;
    Unique() = default;
    Unique(const Unique &) = delete;
};

struct Owner {
    double *table = new double[N](), x = 0;
    ~Owner()
    {
        delete[] table;
    }
};

struct Point {
    double x, y;
    Point(double both) : x(both), y(both)
    {
    }
};

/* expect uncopyable threaded */
/* expect owner threaded */
/* expect no_default either "its class has its own rules" */
static void classes()
{
    Unique unique;
    BEGIN(uncopyable);
    for (int i = 0; i < N; i++) {
        TASK;
        unique.x = a[i] * unique.scale;
        b[i] = unique.x;
    }
    END;
    Owner owner;
    BEGIN(owner);
    for (int i = 0; i < N; i++) {
        TASK;
        owner.x = a[i] + owner.table[i];
        b[i] += owner.x;
    }
    END;
    Point point(1);
    BEGIN(no_default);
    for (int i = 0; i < N; i++) {
        TASK;
        point.x = a[i];
        point.y = i;
        b[i] += point.x * point.y;
    }
    END;
    show(0);
}

/* expect binding either "structured binding" */
static void binding()
{
    auto [low, high] = std::pair<double, double>(1, 9);
    BEGIN(binding);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = low + i * high;
    }
    END;
    show(0);
}

static double checked(double x)
{
    if (x > limit)
        throw std::range_error("too large");
    return x;
}

/* expect throws refused "the throw or jump at unseen.cc:" */
static void throws()
{
    BEGIN(throws);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            throw std::range_error("too large");
        b[i] = a[i];
    }
    END;
}

/* expect callee_throws refused "the throw or jump at unseen.cc:" */
static void callee_throws()
{
    BEGIN(callee_throws);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = checked(a[i]);
    }
    END;
}

/* expect catches_another refused "the throw or jump at unseen.cc:" */
static void catches_another()
{
    BEGIN(catches_another);
    for (int i = 0; i < N; i++) {
        TASK;
        try {
            b[i] = checked(a[i]);
        } catch (const std::logic_error &) {
            b[i] = -1;
        }
    }
    END;
}

/* expect catches threaded "reduction(+:rejected)" */
static void catches()
{
    int rejected = 0;
    BEGIN(catches);
    for (int i = 0; i < N; i++) {
        TASK;
        try {
            b[i] = checked(a[i]);
        } catch (const std::exception &) {
            rejected++;
        }
    }
    END;
    show(rejected);
}

/* expect untaken_append refused "never ran" */
static void untaken_append()
{
    std::vector<int> large;
    BEGIN(untaken_append);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            large.push_back(i);
    }
    END;
    show(large.empty() ? 0 : large.back());
}

/* expect untaken_lambda either "count" */
static void untaken_lambda()
{
    int count = 0;
    auto next = [&] { return ++count; };
    BEGIN(untaken_lambda);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > limit)
            b[i] = next();
    }
    END;
    show(count);
}

/* expect range either "OpenMP 5.0" */
static void range()
{
    std::vector<double> values(a, a + N);
    BEGIN(range);
    for (double &value : values) {
        TASK;
        value *= 2;
    }
    END;
    show(values[7]);
}

struct Cell {
    int id;
    static inline char pool[N * sizeof id];
    static inline size_t used;
    static void *operator new(size_t size)
    {
        return pool + (used += size) - size;
    }
};

/* expect own_new refused "used" */
static void own_new()
{
    BEGIN(own_new);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = (new Cell{i})->id;
    }
    END;
    show(0);
}

int main(int argc, char **)
{
    limit = argc > 1 ? 3 : limit;
    show(0);
    for (auto run : {classes, binding, throws, callee_throws, catches_another, catches,
                     untaken_append, untaken_lambda, range, own_new}) {
        try {
            run();
        } catch (const std::range_error &) {
            show(-1);
        }
    }
}
