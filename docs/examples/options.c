/* Prices a book of Asian options by simulating paths of the share price.
 * usage: options [PATHS] */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { OPTIONS = 96 };

static unsigned long seed = 1;

static double uniform(unsigned long *state)
{
    *state = *state * 6364136223846793005UL + 1442695040888963407UL;
    return (double)(*state >> 11) * 0x1p-53;
}

static double normal(unsigned long *state)
{
    double radius = sqrt(-2 * log(1 - uniform(state)));
    return radius * cos(2 * M_PI * uniform(state));
}

static double price(double strike, int days, int paths, unsigned long *state)
{
    const double rate = 0.03 / 365, volatility = 0.2 / sqrt(365);
    double payoff = 0;
    for (int path = 0; path < paths; path++) {
        double share = 100, sum = 0;
        for (int day = 0; day < days; day++)
            sum += share *= exp(rate - volatility * volatility / 2 + volatility * normal(state));
        payoff += fmax(sum / days - strike, 0);
    }
    return exp(-rate * days) * payoff / paths;
}

int main(int count, char **words)
{
    int paths = count > 1 ? (int)strtol(words[1], NULL, 10) : 1000;
    double value, book = 0;
    for (int k = 0; k < OPTIONS; k++) {
        value = price(90 + k % 20, 10 + 4 * k, paths, &seed);
        book += value;
    }
    printf("the book is worth %.2f\n", book);
    return 0;
}
