/* The loops and the library of C++. */
#include "cases.h"

#include <algorithm>
#include <iostream>
#include <map>
#include <string>
#include <vector>

struct Counter {
    int count = 0;
    int next()
    {
        return count++;
    }
};

/* expect indexed independent */
static void indexed()
{
    std::vector<double> v(N, 1);
    BEGIN(indexed);
    for (std::size_t i = 0; i < v.size(); i++) {
        TASK;
        v[i] += a[i];
    }
    END;
    show(v[5]);
}

/* expect ranged independent */
static void ranged()
{
    std::vector<double> v(N, 1);
    BEGIN(ranged);
    for (double &x : v) {
        TASK;
        x *= 2;
    }
    END;
    show(v[5]);
}

/* expect over_array independent */
static void over_array()
{
    BEGIN(over_array);
    for (double &x : a) {
        TASK;
        x *= 2;
    }
    END;
    show(0);
}

/* expect iterated independent */
static void iterated()
{
    std::vector<double> v(N, 1);
    BEGIN(iterated);
    for (auto at = v.begin(); at < v.end(); ++at) {
        TASK;
        *at += 1;
    }
    END;
    show(v[5]);
}

/* expect local_objects independent */
static void local_objects()
{
    BEGIN(local_objects);
    for (int i = 0; i < N; i++) {
        TASK;
        std::vector<int> v(i + 1, 2);
        std::string s(40, 'x');
        b[i] = v.back() + s.size();
    }
    END;
    show(0);
}

/* expect largest needs-clauses m=reduction:max */
static void largest()
{
    double m = -99;
    BEGIN(largest);
    for (int i = 0; i < N; i++) {
        TASK;
        m = std::max(m, a[i]);
    }
    END;
    show(m);
}

/* expect rising needs-clauses m=reduction:max */
static void rising()
{
    int m = -1;
    BEGIN(rising);
    for (int i = 0; i < N; i++) {
        TASK;
        m = std::max(i * 2, m);
    }
    END;
    show(m);
}

/* expect by_reference needs-clauses sum=reduction:+ */
static void by_reference(double &sum)
{
    BEGIN(by_reference);
    for (int i = 0; i < N; i++) {
        TASK;
        sum += a[i];
    }
    END;
    show(sum);
}

/* expect running_largest dependent m=carried */
static void running_largest()
{
    double m = -99;
    BEGIN(running_largest);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = m = std::max(m, a[i]);
    }
    END;
    show(m);
}

/* expect captured dependent s=carried */
static void captured()
{
    double s = 0;
    auto add = [&](double x) { s += x; };
    BEGIN(captured);
    for (int i = 0; i < N; i++) {
        TASK;
        add(a[i]);
    }
    END;
    show(s);
}

/* expect appending dependent * */
static void appending()
{
    std::vector<double> v;
    BEGIN(appending);
    for (int i = 0; i < N; i++) {
        TASK;
        v.push_back(a[i]);
    }
    END;
    show(v[9]);
}

/* expect inserting dependent * */
static void inserting()
{
    std::map<int, int> m;
    BEGIN(inserting);
    for (int i = 0; i < N; i++) {
        TASK;
        m[i % 7]++;
    }
    END;
    show(m[3]);
}

/* expect method dependent c.count=carried */
static void method()
{
    Counter c;
    BEGIN(method);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = c.next();
    }
    END;
    show(0);
}

/* expect streaming needs-clauses output=ordered */
static void streaming()
{
    BEGIN(streaming);
    for (int i = 0; i < N; i++) {
        TASK;
        std::cout << i << '\n';
    }
    END;
    show(0);
}

/* expect text_scratch needs-clauses text=private */
static void text_scratch()
{
    std::string text;
    BEGIN(text_scratch);
    for (int i = 0; i < N; i++) {
        TASK;
        text = "ab";
        b[i] = static_cast<double>(text.size());
    }
    END;
    show(0);
}

namespace spare
{
double value;
}

/* expect qualified needs-clauses value=private */
static void qualified()
{
    BEGIN(qualified);
    for (int i = 0; i < N; i++) {
        TASK;
        spare::value = a[i];
        b[i] = spare::value;
    }
    END;
    show(0);
}

int main()
{
    text_scratch();
    qualified();
    show(0);
    indexed();
    ranged();
    over_array();
    iterated();
    local_objects();
    largest();
    rising();
    double sum = 0;
    by_reference(sum);
    running_largest();
    captured();
    appending();
    inserting();
    method();
    streaming();
    return 0;
}
