/* Runs unoptimised x86-64 code on expressions, along one path through a statement. */
#pragma once

#include "lib/binary/x86_function.h"
#include "lib/depend/value.h"

enum { TC_MOST_PATH_STORES = 32 };

/* What all the paths share. */
typedef struct {
    const TcFunction *function;
    TcValues *values;
    const TcOperation *load; /* which first reads the followed value */
    gboolean second_choice;  /* if it reads through a TC_VALUE_REFERENCE */
    const TcValue *address;  /* of the variable, once `load` has run */
    guint size;
    const TcValue *rival; /* what the followed value is compared with */
    GArray *covered;      /* guint64: the instructions that load or store the variable */
    gboolean is_unsigned; /* so it was compared */
    gboolean escapes;     /* the followed value reached something else */
} TcTrail;

typedef struct {
    const TcOperation *next;
    const TcValue *registers[TC_FLAGS];
    const TcValue *compared[2];
    guint64 spilled; /* registers whose value was put in a temporary, so as to make a call */
    struct {
        const TcValue *address, *value;
    } stores[TC_MOST_PATH_STORES];
    guint store_count;
    const TcValue *result; /* what it stored in the variable, or NULL */
    guint orders;          /* that the followed value and its rival can be in */
    gboolean called, compared_floats;
} TcPath;

/* From the start of the block that holds the trail's `load`. */
TcPath tc_path_start(TcTrail *trail);

/* Runs one instruction. Returns TRUE if the path forks, and `other` is then the second one. */
gboolean tc_path_step(TcTrail *trail, TcPath *path, TcPath *other);

/* Whether `address` is that of a slot in the frame that is no variable's. */
gboolean tc_trail_is_temporary(const TcTrail *trail, const TcValue *address, gint64 *offset);
