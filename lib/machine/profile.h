/* What threading costs on one machine. All times are seconds. */
#pragma once

#include "lib/machine/topology.h"

typedef enum { TC_LIBGOMP, TC_LIBOMP, TC_RUNTIMES } TcRuntime;

const char *tc_runtime_name(TcRuntime runtime);
gboolean tc_runtime_parse(const char *name, TcRuntime *runtime);

/* The costs of one OpenMP runtime for a team of one size. */
typedef struct {
    guint threads;
    double region;       /* entering and leaving a parallel loop while the team is awake */
    double wake;         /* more, once it has gone to sleep */
    double start;        /* more, the first time, to create it */
    double spin;         /* how long an idle team stays awake */
    double chunk;        /* taking one chunk of a dynamic or guided loop from a shared counter */
    double shared_chunk; /* more, where threads take turns at it */
    double task;         /* creating and running one task */
    double shared_task;  /* more, where threads take turns: libgomp's queue, libomp's steal */
    double lock;         /* acquiring and releasing a free lock */
    double handover;     /* more, when another thread held it last */
    double doubt;        /* the factor by which all these may be off, either way */
    double own_chunk;    /* the whole cost of a chunk of a thread's own block in libomp */
    double atomic; /* one atomic sum of reals, in a line that the thread has; 0 if not measured */
    double
        transfer; /* for each line of an array that passes from serial code to the team and back */
    double ordered; /* passing the turn at an ordered block */
    double mapping; /* more, to map a block and unmap it while the other threads do too */
    /* How much longer these take when every thread does them, as shares of their time alone. */
    double shared_update, shared_store; /* in a cache line that another thread keeps writing */
    double shared_sweep;                /* updates in many such lines, as down a column */
    double allocation, fault;
} TcCosts;

typedef struct {
    guint threads;
    double bytes_per_second;
} TcBandwidth;

typedef struct {
    char *name, *date; /* the built-in profile has no date */
    char *caveat;      /* why it is not a profile of the CPUs that were used; may be NULL */
    TcTopology topology;
    gboolean runtime_measured[TC_RUNTIMES], bandwidth_measured; /* or else built in */
    gboolean short_of_memory;                                   /* so bandwidth was not measured */
    double round_trip;          /* between two cores, while that was measured */
    GArray *bandwidth;          /* TcBandwidth, likewise */
    GArray *teams[TC_RUNTIMES]; /* TcCosts by rising team size; the first is for one thread */
} TcMachine;

TcMachine *tc_machine_new(void);
TcMachine *tc_machine_built_in(void);
void tc_machine_free(TcMachine *machine);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcMachine, tc_machine_free)

gboolean tc_machine_save(const TcMachine *machine, const char *path, GError **error);
gboolean tc_machine_export(const TcMachine *machine, const char *path, GError **error);
TcMachine *tc_machine_load(const char *path, gboolean sealed, GError **error);

/* Interpolates between the team sizes of the profile, and extrapolates past them. */
TcCosts tc_machine_costs(const TcMachine *machine, TcRuntime runtime, guint threads);

/* For the low end of a range. */
TcCosts tc_machine_worst_costs(const TcMachine *machine, TcRuntime runtime, guint threads);

TcCosts tc_costs_scaled(TcCosts costs, double factor);

/* One team's costs, from the TcCosts that one or more launches of the probe measured for it. */
TcCosts tc_costs_of_launches(const GArray *launches);

/* Reads the fields of TcCosts, in order and separated by spaces. */
TcCosts tc_costs_parse(const char *line);
