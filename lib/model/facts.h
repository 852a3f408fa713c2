/* Describes the tasks of a site. */
#pragma once

#include "lib/model/site.h"

typedef struct {
    double tasks, seconds, squares;
    double weight, own, locked;
    TcTaskFacts facts;
} TcFactTally;

/* `weight` is the serial time that the tree stands for. */
void tc_facts_add(TcFactTally *tally, const TcTaskTree *tree, double weight);
