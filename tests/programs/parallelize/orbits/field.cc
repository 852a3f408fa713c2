#include "field.hh"

double potential(const std::vector<Body> &bodies)
{
    double sum = 0;
    int count = static_cast<int>(bodies.size());
    for (int i = 0; i < count; i++)
        for (int k = 0; k < i; k++)
            sum += std::log1p(std::fabs(bodies[i].place - bodies[k].place));
    return sum;
}
