#pragma once

#include <cmath>
#include <vector>

struct Body {
    double place, speed;
};

double potential(const std::vector<Body> &bodies);

template <typename Law> void accelerate(std::vector<Body> &bodies, Law law)
{
    for (std::size_t i = 0; i < bodies.size(); i++)
        for (std::size_t k = 0; k < bodies.size(); k++)
            bodies[i].speed += law(bodies[k].place - bodies[i].place);
}
