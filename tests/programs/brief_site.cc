// Spends a little over a tenth of a second in one site, in code with much debug information.
#include <advisor-annotate.h>

#include <chrono>
#include <cmath>
#include <map>

int main()
{
    std::map<int, double> tariff;
    auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(120);
    ANNOTATE_SITE_BEGIN(homes);
    while (std::chrono::steady_clock::now() < end) {
        ANNOTATE_ITERATION_TASK(home);
        for (int zone = 0; zone < 500; zone++)
            tariff[zone] = std::cbrt(tariff[zone] + zone);
    }
    ANNOTATE_SITE_END();
    return tariff[1] < 0;
}
