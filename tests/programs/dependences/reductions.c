/* Updates that are reductions, and others that only look so. */
#include "cases.h"

static double total;
static int calls;

static double twice(double x)
{
    return 2 * x;
}

static void add_to(double *sum, double x)
{
    *sum += x;
}

static void count_call(void)
{
    calls++;
}

static int take_ticket(int *next)
{
    return (*next)++;
}

static void keep(int i, double x)
{
    b[i] = x;
}

/* expect sum needs-clauses s=reduction:+ */
static void sum(void)
{
    double s = 0;
    BEGIN(sum);
    for (int i = 0; i < N; i++) {
        TASK;
        s += a[i] * a[i];
    }
    END;
    show(s);
}

/* expect on_right needs-clauses s=reduction:+ */
static void on_right(void)
{
    float s = 0;
    BEGIN(on_right);
    for (int i = 0; i < N; i++) {
        TASK;
        s = a[i] + s + 1;
    }
    END;
    show(s);
}

/* expect difference needs-clauses s=reduction:+ */
static void difference(void)
{
    long s = 0;
    BEGIN(difference);
    for (int i = 0; i < N; i++) {
        TASK;
        s -= i;
    }
    END;
    show(s);
}

/* expect of_call needs-clauses s=reduction:+ */
static void of_call(void)
{
    double s = 0;
    BEGIN(of_call);
    for (int i = 0; i < N; i++) {
        TASK;
        s = s + twice(a[i]);
    }
    END;
    show(s);
}

/* expect two_places needs-clauses s=reduction:+ */
static void two_places(void)
{
    int s = 0;
    BEGIN(two_places);
    for (int i = 0; i < N; i++) {
        TASK;
        s += i;
        if (a[i] > 0)
            s++;
    }
    END;
    show(s);
}

/* expect inner_loop needs-clauses s=reduction:+ */
static void inner_loop(void)
{
    double s = 0;
    BEGIN(inner_loop);
    for (int i = 0; i < N; i++) {
        TASK;
        for (int j = 0; j < i; j++)
            s += a[j];
    }
    END;
    show(s);
}

/* expect then_call needs-clauses s=reduction:+ */
static void then_call(void)
{
    double s = 0;
    BEGIN(then_call);
    for (int i = 0; i < N; i++) {
        TASK;
        s += a[i];
        keep(i, 1);
    }
    END;
    show(s);
}

/* expect global needs-clauses total=reduction:+ */
static void global(void)
{
    BEGIN(global);
    for (int i = 0; i < N; i++) {
        TASK;
        total += a[i];
    }
    END;
    show(total);
}

/* expect argument needs-clauses s=reduction:+ */
static void argument(void)
{
    double s = 0;
    BEGIN(argument);
    for (int i = 0; i < N; i++) {
        TASK;
        add_to(&s, a[i]);
    }
    END;
    show(s);
}

/* expect product needs-clauses p=reduction:* */
static void product(void)
{
    double p = 1;
    BEGIN(product);
    for (int i = 0; i < N; i++) {
        TASK;
        p *= a[i] > 0 ? 2 : 0.5;
    }
    END;
    show(p);
}

/* expect quotient needs-clauses p=reduction:* */
static void quotient(void)
{
    double p = 1;
    BEGIN(quotient);
    for (int i = 0; i < N; i++) {
        TASK;
        p /= 2;
    }
    END;
    show(p);
}

/* expect bits needs-clauses x=reduction:^ y=reduction:| z=reduction:& */
static void bits(void)
{
    unsigned x = 0, y = 0, z = ~0U;
    BEGIN(bits);
    for (int i = 0; i < N; i++) {
        TASK;
        x ^= i * 77U;
        y |= 1U << i % 9;
        z &= ~(1U << i % 5);
    }
    END;
    show(x + y + z);
}

/* expect max_if needs-clauses m=reduction:max */
static void max_if(void)
{
    double m = -99;
    BEGIN(max_if);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > m)
            m = a[i];
    }
    END;
    show(m);
}

/* expect min_if needs-clauses m=reduction:min */
static void min_if(void)
{
    int m = 99;
    BEGIN(min_if);
    for (int i = 0; i < N; i++) {
        TASK;
        int v = (int)a[i];
        if (m >= v)
            m = v;
    }
    END;
    show(m);
}

/* expect max_choice needs-clauses m=reduction:max */
static void max_choice(void)
{
    double m = -99;
    BEGIN(max_choice);
    for (int i = 0; i < N; i++) {
        TASK;
        m = m > a[i] ? m : a[i];
    }
    END;
    show(m);
}

/* expect min_choice needs-clauses m=reduction:min */
static void min_choice(void)
{
    int m = 99;
    BEGIN(min_choice);
    for (int i = 0; i < N; i++) {
        TASK;
        m = i % 7 - 3 < m ? i % 7 - 3 : m;
    }
    END;
    show(m);
}

/* expect max_call needs-clauses m=reduction:max */
static void max_call(void)
{
    double m = 0;
    BEGIN(max_call);
    for (int i = 0; i < N; i++) {
        TASK;
        m = fmax(m, fabs(a[i]));
    }
    END;
    show(m);
}

/* expect max_abs needs-clauses m=reduction:max */
static void max_abs(void)
{
    double m = 0;
    BEGIN(max_abs);
    for (int i = 0; i < N; i++) {
        TASK;
        if (fabs(a[i]) > m)
            m = fabs(a[i]);
    }
    END;
    show(m);
}

/* expect max_filtered needs-clauses m=reduction:max */
static void max_filtered(void)
{
    double m = -99;
    BEGIN(max_filtered);
    for (int i = 0; i < N; i++) {
        TASK;
        if (i % 2 && a[i] > m)
            m = a[i];
    }
    END;
    show(m);
}

/* expect all needs-clauses ok=reduction:&& */
static void all(void)
{
    int ok = 1;
    BEGIN(all);
    for (int i = 0; i < N; i++) {
        TASK;
        ok = ok && a[i] < 14;
    }
    END;
    show(ok);
}

/* expect any needs-clauses hit=reduction:|| */
static void any(void)
{
    _Bool hit = 0;
    BEGIN(any);
    for (int i = 0; i < N; i++) {
        TASK;
        hit = hit || a[i] > 14;
    }
    END;
    show(hit);
}

/* expect histogram needs-clauses h=reduction:+ */
static void histogram(void)
{
    int h[7] = {0};
    BEGIN(histogram);
    for (int i = 0; i < N; i++) {
        TASK;
        h[i * i % 7] += i;
    }
    END;
    show(h[1] + 3 * h[2]);
}

/* expect decay dependent x=carried */
static void decay(void)
{
    double x = 1;
    BEGIN(decay);
    for (int i = 0; i < N; i++) {
        TASK;
        x = x * 0.5 + a[i];
    }
    END;
    show(x);
}

/* expect alternating dependent x=carried */
static void alternating(void)
{
    double x = 1;
    BEGIN(alternating);
    for (int i = 0; i < N; i++) {
        TASK;
        x = a[i] - x;
    }
    END;
    show(x);
}

/* expect doubled dependent x=carried */
static void doubled(void)
{
    double x = 1;
    BEGIN(doubled);
    for (int i = 0; i < N; i++) {
        TASK;
        x = x + x + 1;
    }
    END;
    show(x);
}

/* expect mixed dependent x=carried */
static void mixed(void)
{
    double x = 1;
    BEGIN(mixed);
    for (int i = 0; i < N; i++) {
        TASK;
        x += a[i];
        if (i % 9 == 0)
            x *= 2;
    }
    END;
    show(x);
}

/* expect truncated dependent x=carried */
static void truncated(void)
{
    int x = 0;
    BEGIN(truncated);
    for (int i = 0; i < N; i++) {
        TASK;
        x += a[i] / 3;
    }
    END;
    show(x);
}

/* expect running dependent s=carried */
static void running(void)
{
    double s = 0;
    BEGIN(running);
    for (int i = 0; i < N; i++) {
        TASK;
        s += a[i];
        b[i] = s;
    }
    END;
    show(s);
}

/* expect running_before dependent s=carried */
static void running_before(void)
{
    double s = 0;
    BEGIN(running_before);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = s;
        s += a[i];
    }
    END;
    show(s);
}

/* expect in_expression dependent s=carried */
static void in_expression(void)
{
    double s = 0;
    BEGIN(in_expression);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = s += a[i];
    }
    END;
    show(s);
}

/* expect passed_on dependent s=carried */
static void passed_on(void)
{
    double s = 0;
    BEGIN(passed_on);
    for (int i = 0; i < N; i++) {
        TASK;
        keep(i, s += a[i]);
    }
    END;
    show(s);
}

/* expect passed_before dependent s=carried */
static void passed_before(void)
{
    double s = 0;
    BEGIN(passed_before);
    for (int i = 0; i < N; i++) {
        TASK;
        keep(i, s);
        s += a[i];
    }
    END;
    show(s);
}

/* expect packing dependent k=carried */
static void packing(void)
{
    int k = 0;
    BEGIN(packing);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > 0)
            b[k++] = a[i];
    }
    END;
    show(k);
}

/* expect ticket dependent k=carried */
static void ticket(void)
{
    int k = 0;
    BEGIN(ticket);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = take_ticket(&k);
    }
    END;
    show(k);
}

/* expect capped dependent s=carried */
static void capped(void)
{
    double s = 0;
    BEGIN(capped);
    for (int i = 0; i < N; i++) {
        TASK;
        if (s < 40)
            s += a[i];
    }
    END;
    show(s);
}

/* expect reset dependent s=carried */
static void reset(void)
{
    double s = 0;
    BEGIN(reset);
    for (int i = 0; i < N; i++) {
        TASK;
        s += a[i];
        if (i == 40)
            s = 0;
    }
    END;
    show(s);
}

/* expect where_max needs-clauses at=selected m=selected */
static void where_max(void)
{
    double m = -99;
    int at = 0;
    BEGIN(where_max);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > m) {
            m = a[i];
            at = i;
        }
    }
    END;
    show(m + at);
}

/* expect records dependent m=carried n=reduction:+ */
static void records(void)
{
    double m = -99;
    int n = 0;
    BEGIN(records);
    for (int i = 0; i < N; i++) {
        TASK;
        n += a[i] > m;
        m = fmax(m, a[i]);
    }
    END;
    show(m + n);
}

/* expect other_value dependent m=carried */
static void other_value(void)
{
    double m = -99;
    BEGIN(other_value);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > m)
            m = a[i + 1];
    }
    END;
    show(m);
}

/* expect forced dependent m=carried */
static void forced(void)
{
    double m = -99;
    BEGIN(forced);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > m || i == 50)
            m = a[i];
    }
    END;
    show(m);
}

/* expect toggle dependent t=carried */
static void toggle(void)
{
    int t = 0;
    BEGIN(toggle);
    for (int i = 0; i < N; i++) {
        TASK;
        t = t ? 0 : a[i] > 0;
    }
    END;
    show(t);
}

/* expect by_name needs-clauses calls=atomic */
static void by_name(void)
{
    BEGIN(by_name);
    for (int i = 0; i < N; i++) {
        TASK;
        count_call();
    }
    END;
    show(calls);
}

/* expect member needs-clauses r.s=reduction:+ */
static void member(void)
{
    struct {
        double s;
    } r = {0};
    BEGIN(member);
    for (int i = 0; i < N; i++) {
        TASK;
        r.s += a[i];
    }
    END;
    show(r.s);
}

/* expect pointed_to needs-clauses p=reduction:+ */
static void pointed_to(void)
{
    double s = 0, *p = &s;
    BEGIN(pointed_to);
    for (int i = 0; i < N; i++) {
        TASK;
        *p += a[i];
    }
    END;
    show(s);
}

/* expect both_ways dependent s=carried */
static void both_ways(void)
{
    double s = 0, *p = &s;
    BEGIN(both_ways);
    for (int i = 0; i < N; i++) {
        TASK;
        s += 1;
        *p += a[i];
    }
    END;
    show(s);
}

/* expect declared needs-clauses s=reduction:+ */
static void declared(void)
{
    double s = 0;
    ANNOTATE_REDUCTION_USES(&s, sizeof s);
    BEGIN(declared);
    for (int i = 0; i < N; i++) {
        TASK;
        s += a[i];
        if (s > 1e9)
            abort();
    }
    END;
    show(s);
}

/* expect undeclared dependent s=carried */
static void undeclared(void)
{
    double s = 0;
    ANNOTATE_REDUCTION_USES(&s, sizeof s);
    ANNOTATE_CLEAR_USES(&s);
    BEGIN(undeclared);
    for (int i = 0; i < N; i++) {
        TASK;
        s += a[i];
        if (s > 1e9)
            abort();
    }
    END;
    show(s);
}

int main(void)
{
    show(0);
    sum();
    on_right();
    difference();
    of_call();
    two_places();
    inner_loop();
    then_call();
    global();
    argument();
    product();
    quotient();
    bits();
    max_if();
    min_if();
    max_choice();
    min_choice();
    max_call();
    max_abs();
    max_filtered();
    all();
    any();
    histogram();
    decay();
    alternating();
    doubled();
    mixed();
    truncated();
    running();
    running_before();
    in_expression();
    passed_on();
    passed_before();
    packing();
    ticket();
    capped();
    reset();
    where_max();
    records();
    other_value();
    forced();
    toggle();
    by_name();
    member();
    pointed_to();
    both_ways();
    declared();
    undeclared();
    return 0;
}
