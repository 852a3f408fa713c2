// usage: orbits BODIES STEPS
#include "field.hh"

#include <fstream>
#include <string>

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    std::vector<Body> bodies(std::stoul(words[1]));
    for (std::size_t i = 0; i < bodies.size(); i++)
        bodies[i] = {std::sin(static_cast<double>(i)), 0};
    std::ofstream log("energy.txt");
    log.precision(17);
    for (int step = 0, steps = std::stoi(words[2]); step < steps; step++) {
        accelerate(bodies, [](double apart) { return 1e-6 * std::atan(apart); });
        for (Body &body : bodies)
            body.place += body.speed;
        log << step << ' ' << potential(bodies) << '\n';
    }
}
