#include "tests/unit/verdicts.h"

TcVerdict *analysed_verdict(const char *name, TcDialect dialect)
{
    TcVerdict *verdict = tc_verdict_new(name, "/source", 1);
    TcPlacement *loop = tc_record_new(&tc_placement_type);
    loop->dialect = dialect;
    loop->depth = 1;
    g_ptr_array_add(verdict->loops, loop);
    verdict->has_analysis = TRUE;
    return verdict;
}

TcVariableVerdict *add_variable(TcVerdict *verdict, const char *name, TcClass class)
{
    TcVariableVerdict *variable = tc_record_new(&tc_variable_verdict_type);
    variable->name = g_strdup(name);
    variable->spelling = g_strdup(name);
    variable->key = g_strdup(name);
    variable->class = class;
    variable->operation = class == TC_CLASS_REDUCTION ? TC_OP_ADD : TC_OP_NONE;
    g_ptr_array_add(verdict->variables, variable);
    return variable;
}

void add_gap(TcVerdict *verdict, guint line, const char *guard)
{
    TcGap *gap = tc_record_new(&tc_gap_type);
    tc_mention_set(&gap->at, "x", verdict->file, line);
    gap->kind = TC_GAP_NEVER_RAN;
    gap->guard = g_strdup(guard);
    g_ptr_array_add(verdict->gaps, gap);
}
