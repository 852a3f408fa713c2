#pragma once

long weigh(long seed);
void sort_out(long count, long *bins);
long chain(long count);
