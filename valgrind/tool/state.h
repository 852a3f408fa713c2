/* All that is known of a cell but its two tasks, and how an access changes that. Cells have few
 * states between them, so each is kept once and known by a number. 0 is untouched. */
#pragma once

#include "valgrind/tool/finding.h"

typedef struct {
    UInt write, read; /* the contexts of the cell's writer and reader; 0 where that is no task */
    UInt history;
    UInt locks; /* the set held at every access */
    UInt use;   /* enum check_use */
} State;

/* A cell, as the running task finds it. */
typedef struct {
    State state;
    UInt writer, reader;
    UInt found; /* the set of the findings that it has given */
} Visit;

/* The running task. */
typedef struct {
    UInt site, task, locks;
    Bool (*runs_beside)(const void *data, UInt task);
    UInt (*number)(const void *data, UInt task); /* as the user counts */
    const void *data;
} Visitor;

const State *state_at(UInt id);
UInt state_id(const State *state);

void state_read(Visit *visit, const Visitor *visitor, UInt context);
void state_write(Visit *visit, const Visitor *visitor, UInt context);
