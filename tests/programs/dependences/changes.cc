/* What C++ makes safe, and the changes that its containers and classes need. An argument gives
 * another input. */
#include "cases.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <complex>
#include <fstream>
#include <map>
#include <memory>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

static int n, limit;

/* expect reused threaded "firstprivate(nearest)" */
static void reused()
{
    std::vector<double> nearest(9), median(n);
    BEGIN(reused);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int k = 0; k < 9; k++)
            nearest[k] = a[(i + k * 7) % N];
        std::sort(nearest.begin(), nearest.end());
        median[i] = nearest[4];
    }
    END;
    show(std::accumulate(median.begin(), median.end(), 0.0));
}

/* expect refilled needs-clauses kept=private text=private */
static void refilled()
{
    std::vector<double> kept;
    std::string text;
    BEGIN(refilled);
    for (int i = 0; i < n; i++) {
        TASK;
        kept.clear();
        for (int k = 0; k < i; k++)
            if (a[k] > 0)
                kept.push_back(a[k]);
        text = "x";
        text += std::to_string(i);
        b[i] = std::accumulate(kept.begin(), kept.end(), (double)text.size());
    }
    END;
    show(0);
}

/* expect resized threaded */
static void resized()
{
    std::vector<double> work;
    BEGIN(resized);
    for (int i = 0; i < n; i++) {
        TASK;
        work.resize(i % 9 + 1);
        for (size_t k = 0; k < work.size(); k++)
            work[k] = a[i] + (double)k;
        for (double x : work)
            b[i] += x;
    }
    END;
    show(0);
}

/* expect cleared_late refused "kept" */
static void cleared_late()
{
    std::vector<double> kept;
    BEGIN(cleared_late);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = (double)kept.size();
        kept.clear();
        kept.resize(i % 4);
    }
    END;
    show(0);
}

/* expect appended refused "ANNOTATE_LOCK_ACQUIRE" */
static void appended()
{
    std::vector<int> found;
    BEGIN(appended);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] > 0)
            found.push_back(i);
    }
    END;
    show(found.back());
}

/* expect histogram needs-clauses bins=reduction:+ pair=reduction:+ */
static void histogram()
{
    std::vector<int> bins(24);
    std::array<double, 2> pair{};
    BEGIN(histogram);
    for (int i = 0; i < n; i++) {
        TASK;
        bins[(int)a[i] + 7]++;
        pair[i % 2] += a[i];
    }
    END;
    show(bins[3] + 100 * bins[20] + pair[1]);
}

class Mesh
{
    std::vector<double> force = std::vector<double>(N + 1), row = std::vector<double>(4);
    double energy = 0, least = 99;
    int worst = -1;

  public:
    double &f(int node)
    {
        return force[node];
    }

    /* expect method needs-clauses energy=reduction:+ least=selected row=lastprivate worst=selected
     */
    void method()
    {
        BEGIN(method);
        for (int i = 0; i < n; i++) {
            TASK;
            for (int k = 0; k < 4; k++)
                row[k] = a[i] * k;
            energy += row[3];
            if (row[2] < least) {
                least = row[2];
                worst = i;
            }
        }
        END;
        show(energy + least + worst + row[1]);
    }
};

/* expect recurrence dependent mesh.force=carried */
static void recurrence(Mesh &mesh)
{
    BEGIN(recurrence);
    for (int i = 0; i < n; i++) {
        TASK;
        mesh.f(i + 1) = mesh.f(i) / 2;
    }
    END;
}

/* expect elements needs-clauses mesh.force=atomic */
static void elements(Mesh &mesh)
{
    BEGIN(elements);
    for (int i = 0; i < n; i++) {
        TASK;
        for (int corner = 0; corner < 2; corner++)
            mesh.f(i + corner) += a[i];
    }
    END;
    show(mesh.f(9));
}

struct Point {
    double x, y;
    Point &operator+=(const Point &other)
    {
        x += other.x;
        y += other.y;
        return *this;
    }
};

template <class T> static const T &larger(const T &x, const T &y)
{
    return x < y ? y : x;
}

/* expect numbers needs-clauses high=reduction:max p.x=reduction:+ p.y=reduction:+ z=reduction:+ */
static void numbers()
{
    std::complex<double> z(1, 2);
    Point p{1, 2};
    double high = -99;
    BEGIN(numbers);
    for (int i = 0; i < n; i++) {
        TASK;
        z += std::complex<double>(a[i], i);
        p += Point{a[i], 1};
        high = larger(high, a[i]);
    }
    END;
    show(z.real() + 3 * z.imag() + p.x + p.y + high);
}

/* expect ranged threaded */
static void ranged()
{
    std::vector<Point> points;
    points.reserve(n);
    for (int i = 0; i < n; i++)
        points.push_back({a[i], (double)i});
    double least = 99;
    Point nearest{};
    BEGIN(ranged);
    for (const Point &point : points) {
        TASK;
        if (point.x <= least) {
            least = point.x;
            nearest = point;
        }
    }
    END;
    show(nearest.y);
}

/* expect by_reference refused "same" */
static void by_reference()
{
    Point sum{0, 0};
    double &same = sum.x;
    BEGIN(by_reference);
    for (int i = 0; i < n; i++) {
        TASK;
        sum.x += a[i];
        if (a[i] > 4 * limit)
            same *= -1;
    }
    END;
    show(sum.x);
}

namespace tally
{
static double total;
}

/* expect qualified needs-clauses total=reduction:+ */
static void qualified()
{
    BEGIN(qualified);
    for (int i = 0; i < n; i++) {
        TASK;
        tally::total += a[i];
    }
    END;
    show(tally::total);
}

/* expect atomics independent */
static void atomics()
{
    std::atomic<int> hits{0};
    std::atomic<long> sum{0};
    BEGIN(atomics);
    for (int i = 0; i < n; i++) {
        TASK;
        if (a[i] > 0)
            ++hits;
        sum.fetch_add(i, std::memory_order_relaxed);
        sum -= 2;
    }
    END;
    show((double)(hits + sum));
}

/* expect tickets refused "hits" */
static void tickets()
{
    std::atomic<int> hits{0};
    BEGIN(tickets);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = hits++;
    }
    END;
    show(0);
}

/* expect owners independent */
static void owners()
{
    const auto paint = std::make_shared<double>(3);
    BEGIN(owners);
    for (int i = 0; i < n; i++) {
        TASK;
        std::shared_ptr<double> mine;
        mine = paint;
        b[i] = *mine * a[i];
    }
    END;
    show(0);
}

static double looked_up(int i)
{
    static const std::vector<double> table(a, a + 9);
    static const double scale = sqrt(n * 0 + 4);
    return table[i % 9] * scale;
}

/* expect set_once independent */
static void set_once()
{
    BEGIN(set_once);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = looked_up(i);
    }
    END;
    show(0);
}

static double relative(double x)
{
    static const double first = x;
    return x - first;
}

/* expect set_by_first refused "the first task" */
static void set_by_first()
{
    BEGIN(set_by_first);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = relative(a[i]);
    }
    END;
    show(0);
}

static double spread(int i)
{
    static thread_local std::vector<double> buffer;
    buffer.assign(i % 5 + 1, a[i]);
    return std::accumulate(buffer.begin(), buffer.end(), 0.0);
}

/* expect per_thread independent */
static void per_thread()
{
    BEGIN(per_thread);
    for (int i = 0; i < n; i++) {
        TASK;
        b[i] = spread(i);
    }
    END;
    show(0);
}

static void describe(std::ostream &out, double x)
{
    out << x << ' ' << 2 * x;
}

/* expect own_streams independent */
static void own_streams()
{
    BEGIN(own_streams);
    for (int i = 0; i < n; i++) {
        TASK;
        std::ostringstream out;
        describe(out, a[i]);
        std::istringstream in(out.str());
        in >> b[i] >> b[i];
    }
    END;
    show(0);
}

/* expect own_files refused "basic_ofstream" */
static void own_files()
{
    BEGIN(own_files);
    for (int i = 0; i < 4; i++) {
        TASK;
        std::ofstream out("part" + std::to_string(i));
        out << a[i] << '\n';
    }
    END;
    double x = 0;
    std::ifstream("part3") >> x;
    show(x);
}

/* expect caught independent */
static void caught()
{
    BEGIN(caught);
    for (int i = 0; i < n; i++) {
        TASK;
        try {
            b[i] = std::stoi(a[i] > 0 ? "7" : "none");
        } catch (const std::exception &) {
            b[i] = -1;
        }
    }
    END;
    show(0);
}

/* expect to_file threaded "ordered" */
static void to_file()
{
    std::ofstream out("lines.txt");
    BEGIN(to_file);
    for (int i = 0; i < n; i++) {
        TASK;
        double x = a[i] * 2;
        out << i << ' ' << x << '\n';
    }
    END;
    out.close();
    std::stringstream all;
    all << std::ifstream("lines.txt").rdbuf();
    puts(all.str().c_str());
}

/* expect counts threaded "firstprivate(seen)" */
static void counts()
{
    std::map<int, int> seen;
    BEGIN(counts);
    for (int i = 0; i < n; i++) {
        TASK;
        seen.clear();
        for (int k = 0; k <= i; k++)
            seen[(int)a[k] / 4]++;
        b[i] = seen[0];
    }
    END;
    show(0);
}

int main(int argc, char **argv)
{
    (void)argv;
    n = argc > 1 ? N : N / 2;
    limit = argc > 1 ? 5 : 12;
    show(0);
    reused();
    refilled();
    resized();
    cleared_late();
    appended();
    histogram();
    Mesh mesh;
    elements(mesh);
    mesh.method();
    recurrence(mesh);
    numbers();
    ranged();
    by_reference();
    qualified();
    atomics();
    tickets();
    owners();
    set_once();
    set_by_first();
    per_thread();
    own_streams();
    own_files();
    caught();
    to_file();
    counts();
}
