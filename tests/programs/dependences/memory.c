/* Arrays, scratch variables, the heap and the shapes of loops. */
#include "cases.h"

extern double staged, table[4];
double use_staged(void), use_table(int i), with_static(double x), remember(double x);

static int index_of_all;
static double kept;

static double at_index(void)
{
    return a[index_of_all];
}

static double use_kept(void)
{
    return kept;
}

static void fill(double *into, double x)
{
    for (int k = 0; k < 4; k++)
        into[k] = x + k;
}

static int depth(int n)
{
    int local[3] = {n, n, n};
    return n ? local[1] + depth(n - 1) : 0;
}

/* expect copy independent */
static void copy(void)
{
    BEGIN(copy);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = a[i] + a[i + 1];
    }
    END;
    show(0);
}

/* expect in_place independent */
static void in_place(void)
{
    BEGIN(in_place);
    for (int i = 0; i < N; i++) {
        TASK;
        a[i] = a[i] * 2 + 1;
    }
    END;
    show(0);
}

/* expect even_odd independent */
static void even_odd(void)
{
    BEGIN(even_odd);
    for (int i = 0; i < N; i += 2) {
        TASK;
        a[i] = a[i + 1];
    }
    END;
    show(0);
}

/* expect downward independent */
static void downward(void)
{
    int i;
    BEGIN(downward);
    for (i = N; i >= 0; i--) {
        TASK;
        b[i] = a[i];
    }
    END;
    show(0);
}

/* expect by_pointer independent */
static void by_pointer(void)
{
    BEGIN(by_pointer);
    for (double *p = a; p < a + N; p++) {
        TASK;
        *p += 1;
    }
    END;
    show(0);
}

/* expect with_while independent */
static void with_while(void)
{
    int i = 0;
    BEGIN(with_while);
    while (i < N) {
        TASK;
        b[i] = a[i];
        i++;
    }
    END;
    show(0);
}

/* expect skipping independent */
static void skipping(void)
{
    BEGIN(skipping);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] < 0)
            continue;
        b[i] = 1;
    }
    END;
    show(0);
}

/* expect switching independent */
static void switching(void)
{
    BEGIN(switching);
    for (int i = 0; i < N; i++) {
        TASK;
        switch (i % 6) {
        case 0:
            b[i] = 4;
            break;
        case 1:
            b[i] = 5;
            break;
        case 2:
            b[i] = 7;
            break;
        case 3:
            b[i] = 1;
            break;
        case 4:
            b[i] = 9;
            break;
        default:
            b[i] = 2;
        }
    }
    END;
    show(0);
}

/* expect bytes independent */
static void bytes(void)
{
    char text[N + 1] = {0};
    BEGIN(bytes);
    for (int i = 0; i < N; i++) {
        TASK;
        text[i] = (char)('a' + i % 26);
    }
    END;
    show(strlen(text));
}

/* expect strings independent */
static void strings(void)
{
    char names[N][6];
    BEGIN(strings);
    for (int i = 0; i < N; i++) {
        TASK;
        /* NOLINTNEXTLINE(clang-analyzer-security.insecureAPI.strcpy): that is the case */
        strcpy(names[i], i % 2 ? "odd" : "even");
        b[i] = strlen(names[i]);
    }
    END;
    show(0);
}

/* expect formatting independent */
static void formatting(void)
{
    BEGIN(formatting);
    for (int i = 0; i < N; i++) {
        TASK;
        char text[20];
        snprintf(text, sizeof text, "%d", i);
        b[i] = strtod(text, NULL);
    }
    END;
    show(0);
}

/* expect mathematics independent */
static void mathematics(void)
{
    BEGIN(mathematics);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = floor(exp(a[i] / 9) + sin(a[i])) + isnan(sqrt(a[i]));
    }
    END;
    show(0);
}

/* expect recursion independent */
static void recursion(void)
{
    BEGIN(recursion);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = depth(i % 5);
    }
    END;
    show(0);
}

/* expect sized_local independent */
static void sized_local(void)
{
    BEGIN(sized_local);
    for (int i = 0; i < N; i++) {
        TASK;
        double local[i + 4];
        fill(local, a[i]);
        b[i] = local[3];
    }
    END;
    show(0);
}

/* expect heap_reuse independent */
static void heap_reuse(void)
{
    BEGIN(heap_reuse);
    for (int i = 0; i < N; i++) {
        TASK;
        double *p = calloc(4, sizeof *p);
        p[1] += a[i];
        p = realloc(p, 64);
        b[i] = p[1];
        free(p);
    }
    END;
    show(0);
}

/* expect own_allocator independent */
static void own_allocator(void)
{
    static double pool[4];
    BEGIN(own_allocator);
    for (int i = 0; i < N; i++) {
        TASK;
        ANNOTATE_RECORD_ALLOCATION(pool, sizeof pool);
        pool[0] = 1;
        ANNOTATE_RECORD_DEALLOCATION(pool);
    }
    END;
    show(0);
}

/* expect unobserved independent */
static void unobserved(void)
{
    static int seen;
    BEGIN(unobserved);
    for (int i = 0; i < N; i++) {
        TASK;
        ANNOTATE_DISABLE_OBSERVATION_PUSH;
        seen = seen * 2 % 7 + 1;
        ANNOTATE_DISABLE_OBSERVATION_POP;
    }
    END;
    show(0);
}

/* expect index_kept needs-clauses i=lastprivate */
static void index_kept(void)
{
    int i;
    BEGIN(index_kept);
    for (i = 0; i < N; i++) {
        TASK;
        b[i] = 1;
    }
    END;
    show(i);
}

/* expect inner_index needs-clauses j=private */
static void inner_index(void)
{
    int j;
    BEGIN(inner_index);
    for (int i = 0; i < N; i++) {
        TASK;
        for (j = 0; j < i; j++)
            b[i] += a[j];
    }
    END;
    show(0);
}

/* expect sometimes needs-clauses t=private */
static void sometimes(void)
{
    double t;
    BEGIN(sometimes);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > 0) {
            t = a[i] * 2;
            b[i] = t;
        }
    }
    END;
    show(0);
}

/* expect last needs-clauses t=lastprivate */
static void last(void)
{
    double t = 0;
    BEGIN(last);
    for (int i = 0; i < N; i++) {
        TASK;
        t = a[i];
    }
    END;
    show(t);
}

/* expect work needs-clauses w=private */
static void work(void)
{
    double w[4];
    BEGIN(work);
    for (int i = 0; i < N; i++) {
        TASK;
        fill(w, a[i]);
        b[i] = w[0] + w[3];
    }
    END;
    show(0);
}

/* expect work_kept needs-clauses w=lastprivate */
static void work_kept(void)
{
    double w[6] = {0, 0, 0, 0, 0, 5};
    BEGIN(work_kept);
    for (int i = 0; i < N; i++) {
        TASK;
        fill(w, a[i]);
        b[i] = w[3];
    }
    END;
    show(w[1] + w[5]);
}

/* expect work_preset needs-clauses w=private */
static void work_preset(void)
{
    double w[5];
    w[4] = 7;
    BEGIN(work_preset);
    for (int i = 0; i < N; i++) {
        TASK;
        fill(w, a[i]);
        b[i] = w[3] + w[4];
    }
    END;
    show(0);
}

/* expect work_sized needs-clauses w=private */
static void work_sized(void)
{
    int n = 4 + (a[0] > 99);
    double w[n];
    BEGIN(work_sized);
    for (int i = 0; i < N; i++) {
        TASK;
        fill(w, a[i]);
        b[i] = w[3];
    }
    END;
    show(0);
}

/* expect record needs-clauses r=private */
static void record(void)
{
    struct {
        double x, y;
    } r;
    BEGIN(record);
    for (int i = 0; i < N; i++) {
        TASK;
        r.x = a[i];
        r.y = 2;
        b[i] = r.x * r.y;
    }
    END;
    show(0);
}

/* expect other_file needs-clauses staged=threadprivate */
static void other_file(void)
{
    BEGIN(other_file);
    for (int i = 0; i < N; i++) {
        TASK;
        staged = a[i];
        b[i] = use_staged();
    }
    END;
    show(0);
}

/* expect copied_in needs-clauses table=threadprivate */
static void copied_in(void)
{
    table[3] = 5;
    BEGIN(copied_in);
    for (int i = 0; i < N; i++) {
        TASK;
        table[0] = a[i];
        b[i] = use_table(0) + use_table(3);
    }
    END;
    show(0);
}

/* expect callee_static needs-clauses buffer=threadprivate */
static void callee_static(void)
{
    BEGIN(callee_static);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = with_static(a[i]);
    }
    END;
    show(0);
}

/* expect locked needs-clauses */
static void locked(void)
{
    double s = 0;
    BEGIN(locked);
    for (int i = 0; i < N; i++) {
        TASK;
        ANNOTATE_LOCK_ACQUIRE(&s);
        s = s + a[i];
        ANNOTATE_LOCK_RELEASE(&s);
    }
    END;
    show(s);
}

/* expect induction needs-clauses k=private */
static void induction(void)
{
    int k = 0;
    ANNOTATE_INDUCTION_USES(&k, sizeof k);
    BEGIN(induction);
    for (int i = 0; i < N; i++) {
        TASK;
        b[k] = a[i];
        k++;
    }
    END;
    show(0);
}

/* expect flow dependent a=carried */
static void flow(void)
{
    BEGIN(flow);
    for (int i = 0; i < N; i++) {
        TASK;
        a[i + 1] = a[i] + 1;
    }
    END;
    show(0);
}

/* expect anti dependent a=carried */
static void anti(void)
{
    BEGIN(anti);
    for (int i = 0; i < N; i++) {
        TASK;
        a[i] = a[i + 1];
    }
    END;
    show(0);
}

/* expect once dependent a=carried */
static void once(void)
{
    BEGIN(once);
    for (int i = 0; i < N; i++) {
        TASK;
        a[i] += i == 57 ? a[2] : 1;
    }
    END;
    show(0);
}

/* expect same_slot dependent b=carried */
static void same_slot(void)
{
    BEGIN(same_slot);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i / 2] = a[i];
    }
    END;
    show(0);
}

/* expect scratch_and_output dependent b=carried */
static void scratch_and_output(void)
{
    BEGIN(scratch_and_output);
    for (int i = 0; i < N; i++) {
        TASK;
        b[N] = a[i];
        b[i] = b[N];
    }
    END;
    show(0);
}

/* expect last_match needs-clauses at=selected */
static void last_match(void)
{
    int at = -1;
    BEGIN(last_match);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > 0)
            at = i;
    }
    END;
    show(at);
}

/* expect stale dependent t=carried */
static void stale(void)
{
    double t = 0;
    BEGIN(stale);
    for (int i = 0; i < N; i++) {
        TASK;
        if (i != 31)
            t = a[i];
        b[i] = t;
    }
    END;
    show(0);
}

/* expect second_index needs-clauses j=private */
static void second_index(void)
{
    BEGIN(second_index);
    for (int i = 0, j = N; i < N; i++, j--) {
        TASK;
        b[j] = a[i];
    }
    END;
    show(0);
}

/* expect doubling dependent i=carried */
static void doubling(void)
{
    BEGIN(doubling);
    for (int i = 1; i < N; i *= 2) {
        TASK;
        b[i] = 1;
    }
    END;
    show(0);
}

/* expect jumping dependent i=carried */
static void jumping(void)
{
    BEGIN(jumping);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = 1;
        if (a[i] > 9)
            i++;
    }
    END;
    show(0);
}

/* expect moving_bound dependent n=carried */
static void moving_bound(void)
{
    int n = N;
    BEGIN(moving_bound);
    for (int i = 0; i < n; i++) {
        TASK;
        n = N - i / 2;
        b[i] = 1;
    }
    END;
    show(0);
}

/* expect search dependent the_loop's_end=carried */
static void search(void)
{
    BEGIN(search);
    for (int i = 0; i < N; i++) {
        TASK;
        if (a[i] > 14)
            break;
        b[i] = 1;
    }
    END;
    show(0);
}

/* expect until dependent the_loop's_end=carried */
static void until(void)
{
    BEGIN(until);
    for (int i = 0; a[i] < 15; i++) {
        TASK;
        b[i] = 1;
    }
    END;
    show(0);
}

/* expect converging dependent error=carried */
static void converging(void)
{
    double error = 1;
    BEGIN(converging);
    for (int i = 0; error > 0; i++) {
        TASK;
        error = a[i] < 15;
    }
    END;
    show(0);
}

/* expect aliased dependent a=carried */
static void aliased(void)
{
    double *p = a + 1;
    BEGIN(aliased);
    for (int i = 0; i < N; i++) {
        TASK;
        p[i] = a[i];
    }
    END;
    show(0);
}

/* expect heap_flow dependent p=carried */
static void heap_flow(void)
{
    double *p = calloc(N + 1, sizeof *p);
    BEGIN(heap_flow);
    for (int i = 0; i < N; i++) {
        TASK;
        p[i + 1] = p[i] + 1;
    }
    END;
    show(p[N]);
}

/* expect heap_scratch needs-clauses p=lastprivate */
static void heap_scratch(void)
{
    double *p = calloc(4, sizeof *p);
    BEGIN(heap_scratch);
    for (int i = 0; i < N; i++) {
        TASK;
        fill(p, a[i]);
        b[i] = p[2];
    }
    END;
    show(0);
}

/* expect bit_fields dependent flags=carried */
static void bit_fields(void)
{
    unsigned char flags[N] = {0};
    BEGIN(bit_fields);
    for (int i = 0; i < N; i++) {
        TASK;
        flags[i / 8] = flags[i / 8] * 2 + (a[i] > 0);
    }
    END;
    show(flags[1]);
}

/* expect global_index dependent index_of_all=carried */
static void global_index(void)
{
    BEGIN(global_index);
    for (index_of_all = 0; index_of_all < N; index_of_all++) {
        TASK;
        b[index_of_all] = at_index();
    }
    END;
    show(0);
}

/* expect read_later dependent kept=carried */
static void read_later(void)
{
    BEGIN(read_later);
    for (int i = 0; i < N; i++) {
        TASK;
        kept = a[i];
        b[i] = use_kept();
    }
    END;
    show(use_kept());
}

/* expect hidden dependent previous=carried */
static void hidden(void)
{
    BEGIN(hidden);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = remember(a[i]);
    }
    END;
    show(0);
}

/* expect random_numbers dependent the_state_of_rand=carried */
static void random_numbers(void)
{
    BEGIN(random_numbers);
    for (int i = 0; i < N; i++) {
        TASK;
        b[i] = rand() % 5;
    }
    END;
    show(0);
}

/* expect printing needs-clauses output=ordered */
static void printing(void)
{
    BEGIN(printing);
    for (int i = 0; i < N; i++) {
        TASK;
        printf("%d\n", i);
    }
    END;
    show(0);
}

/* expect two_locks dependent x=carried */
static void two_locks(void)
{
    double x = 0;
    BEGIN(two_locks);
    for (int i = 0; i < N; i++) {
        TASK;
        ANNOTATE_LOCK_ACQUIRE(i % 2);
        x = x / 2 + a[i];
        ANNOTATE_LOCK_RELEASE(i % 2);
    }
    END;
    show(x);
}

/* expect half_locked dependent x=carried */
static void half_locked(void)
{
    double x = 0;
    BEGIN(half_locked);
    for (int i = 0; i < N; i++) {
        TASK;
        ANNOTATE_LOCK_ACQUIRE(0);
        x += a[i];
        ANNOTATE_LOCK_RELEASE(0);
        b[i] = x;
    }
    END;
    show(x);
}

int main(void)
{
    show(0);
    copy();
    in_place();
    even_odd();
    downward();
    by_pointer();
    with_while();
    skipping();
    switching();
    bytes();
    strings();
    formatting();
    mathematics();
    recursion();
    sized_local();
    heap_reuse();
    own_allocator();
    unobserved();
    index_kept();
    inner_index();
    sometimes();
    last();
    work();
    work_kept();
    work_preset();
    work_sized();
    record();
    other_file();
    copied_in();
    callee_static();
    locked();
    induction();
    flow();
    anti();
    once();
    same_slot();
    scratch_and_output();
    last_match();
    stale();
    second_index();
    doubling();
    jumping();
    moving_bound();
    search();
    until();
    converging();
    aliased();
    heap_flow();
    heap_scratch();
    bit_fields();
    global_index();
    read_later();
    hidden();
    random_numbers();
    printing();
    two_locks();
    half_locked();
    return 0;
}
