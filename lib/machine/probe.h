/* What the two parts of threadcast-probe share. */
#pragma once

enum { MOST_TRIALS = 201 };

void sort_rising(double *values, int count);

/* Times what a program does by itself. Call it before any thread is created. */
void time_alone(double seconds);

/* Prints the last fields of TcCosts for a team, each after a space. */
void print_contention(int team, double seconds);
