#include "work.h"

namespace physics
{
struct Grid {
    __attribute__((noinline)) static void relax(int sweeps);
};

void Grid::relax(int sweeps)
{
    for (int sweep = 0; sweep < sweeps; sweep++)
        work(100000);
}
} // namespace physics

int main(int count, char **)
{
    physics::Grid::relax(1500 * count);
}
