/* Soft particles in a box. Its three loops look alike, and would gain very differently. */
#include <advisor-annotate.h>
#include <math.h>
#include <stdio.h>

enum { PARTICLES = 1500, STEPS = 60, BINS = 32, BOX = 12 };

static double position[PARTICLES][3], velocity[PARTICLES][3];
static long histogram[BINS];

static double distance(int first, int second)
{
    double squares = 0;
    for (int axis = 0; axis < 3; axis++) {
        double apart = position[first][axis] - position[second][axis];
        squares += apart * apart;
    }
    return sqrt(squares);
}

/* Each pair once: row i has i of them, so the rows are uneven. */
static double energy(void)
{
    double total = 0;
    ANNOTATE_SITE_BEGIN(energy);
    for (int i = 0; i < PARTICLES; i++) {
        ANNOTATE_ITERATION_TASK(row);
        for (int j = 0; j < i; j++)
            total += exp(-distance(i, j));
    }
    ANNOTATE_SITE_END();
    return total;
}

/* The histogram is shared, so threads would have to take turns at it. */
static void count_neighbours(void)
{
    ANNOTATE_SITE_BEGIN(neighbours);
    for (int i = 0; i < PARTICLES; i++) {
        ANNOTATE_ITERATION_TASK(particle);
        int bins[PARTICLES / 4];
        for (int j = 0; j < PARTICLES / 4; j++)
            bins[j] = (int)fmin(distance(i, j), BINS - 1);
        ANNOTATE_LOCK_ACQUIRE(histogram);
        for (int j = 0; j < PARTICLES / 4; j++)
            histogram[bins[j]]++;
        ANNOTATE_LOCK_RELEASE(histogram);
    }
    ANNOTATE_SITE_END();
}

/* Over in less time than it takes to wake a team of threads. */
static void move(void)
{
    ANNOTATE_SITE_BEGIN(move);
    ANNOTATE_ITERATION_TASK(particles);
    ANNOTATE_AGGREGATE_TASK(PARTICLES);
    for (int i = 0; i < PARTICLES; i++)
        for (int axis = 0; axis < 3; axis++)
            position[i][axis] += 0.01 * velocity[i][axis];
    ANNOTATE_SITE_END();
}

int main(void)
{
    for (int i = 0; i < PARTICLES; i++) {
        for (int axis = 0; axis < 3; axis++) {
            position[i][axis] = BOX * fmod(i * sqrt(2 + axis * 1.5), 1);
            velocity[i][axis] = sin(i + axis);
        }
    }
    double mean = 0;
    for (int step = 0; step < STEPS; step++) {
        move();
        mean += energy() / STEPS;
        count_neighbours();
    }
    printf("mean energy %.3f, %ld close pairs\n", mean, histogram[0]);
    return 0;
}
