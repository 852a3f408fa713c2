#include "lib/diagnose/verify.h"

#include "lib/diagnose/checks.h"

void tc_check_threading(GPtrArray *diagnoses, const TcResult *run, const TcThreading *threading)
{
    g_autofree char *program = tc_check_name_program(run);
    if (threading->lacks_openmp)
        tc_diagnose(diagnoses, "no-openmp", NULL,
                    "%s has no OpenMP, so none of its sites is threaded", program);
    else if (threading->was_busy)
        tc_diagnose(diagnoses, "machine-busy", NULL,
                    "other programs were using the cores in every round of runs, so the measured "
                    "speedups may be too low");
}
