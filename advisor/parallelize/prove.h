/* Builds the patched program, and keeps the loops with which it is right and faster. */
#pragma once

#include "advisor/parallelize/choose.h"
#include "lib/report/proof.h"

typedef struct {
    TcReference *reference;
    double tolerance; /* NAN for the default */
} TcProving;

/* What the serial program's runs agree on. NULL if there is nothing to hold a threaded one to. */
TcReference *tc_prove_reference(TcJob *job, GError **error);

/* The caller owns the plan, which may thread nothing. `proof` is set if it does. */
TcPlan *tc_prove(TcJob *job, const TcProving *proving, TcProof *proof, GError **error);
