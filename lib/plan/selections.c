#include "lib/plan/selections.h"

#define CODE tc_lines_threaded_code

typedef struct {
    const char *end, *both, *either, *less, *greater, *not_less, *not_greater, *open, *close;
} Syntax;

static const Syntax c = {";", "&&", "||", "<", ">", ">=", "<=", "{", "}"},
                    fortran = {"",     ".and.", ".or.", ".lt.",  ".gt.",
                               ".ge.", ".le.",  "then", "end if"};

static void assign(TcLines *lines, const Syntax *syntax, const TcVariableVerdict *variable,
                   const char *to, const char *from)
{
    if (variable->rank && syntax == &c)
        CODE(lines, "    __builtin_memcpy(%s, %s, sizeof %s);", to, from, to);
    else
        CODE(lines, "    %s = %s%s", to, from, syntax->end);
}

static char *key_with(const TcVariableVerdict *holder, const char *name)
{
    GString *key = g_string_new(holder->compared);
    g_string_replace(key, "@", name, 0);
    return g_string_free(key, FALSE);
}

/* Fortran may evaluate both sides of an .or., so the chosen value starts as a real one. */
static char *test_for(const Syntax *syntax, const char *stamp, const TcVariableVerdict *holder)
{
    if (!holder)
        return g_strdup_printf("%s %s %s_all", stamp, syntax->greater, stamp);
    g_autofree char *own = key_with(holder, holder->spelling),
                    *chosen = key_with(holder, holder->chosen);
    gboolean is_least = holder->operation == TC_OP_MINIMUM;
    return g_strdup_printf("%s %s 0 %s (%s_all %s 1 %s %s %s %s %s (%s %s %s %s %s %s %s_all))",
                           stamp, syntax->greater, syntax->both, stamp, syntax->less,
                           syntax->either, own, is_least ? syntax->less : syntax->greater, chosen,
                           syntax->either, own, is_least ? syntax->not_greater : syntax->not_less,
                           chosen, syntax->both, stamp,
                           holder->last_wins ? syntax->greater : syntax->less, stamp);
}

/* For the variables that share a stamp. */
static void write_group(TcTeamCode *code, const Syntax *syntax, const GPtrArray *selected,
                        const char *stamp)
{
    const TcVariableVerdict *holder = NULL;
    CODE(&code->before_team, syntax == &c ? "long %s = 0, %s_all = 0;" : "%s = 0; %s_all = 0",
         stamp, stamp);
    TC_EACH (const TcVariableVerdict, variable, selected)
        holder = g_str_equal(variable->stamp, stamp) && variable->compared ? variable : holder;
    g_autofree char *test = test_for(syntax, stamp, holder);
    CODE(&code->after_loop, "if (%s) %s", test, syntax->open);
    CODE(&code->after_loop, "    %s_all = %s%s", stamp, stamp, syntax->end);
    CODE(&code->after_team, "if (%s_all %s 0) %s", stamp, syntax->greater, syntax->open);
    TC_EACH (const TcVariableVerdict, variable, selected) {
        if (!g_str_equal(variable->stamp, stamp))
            continue;
        if (syntax == &c)
            CODE(&code->before_team, "__typeof__(%s) %s%s%s;", variable->spelling, variable->chosen,
                 variable->rank ? "" : " = ", variable->rank ? "" : variable->spelling);
        else if (variable == holder)
            CODE(&code->before_team, "%s = %s", variable->chosen, variable->spelling);
        assign(&code->after_loop, syntax, variable, variable->chosen, variable->spelling);
        assign(&code->after_team, syntax, variable, variable->spelling, variable->chosen);
    }
    CODE(&code->after_loop, "%s", syntax->close);
    CODE(&code->after_team, "%s", syntax->close);
}

void tc_write_selections(TcDirective directive, TcTeamCode *code)
{
    g_autoptr(GPtrArray) selected = g_ptr_array_new();
    g_autoptr(GHashTable) stamps = g_hash_table_new(g_str_hash, g_str_equal);
    TC_EACH (TcVariableVerdict, variable, directive.verdict->variables)
        if (tc_directive_selects(directive, variable) && variable->stamp && variable->chosen)
            g_ptr_array_add(selected, variable);
    if (!selected->len)
        return;
    const Syntax *syntax = tc_dialect_is_fortran(code->in_body.dialect) ? &fortran : &c;
    guint loop = ((const TcPlacement *)directive.verdict->loops->pdata[directive.loop])->id.ordinal;
    CODE(&code->before_team, "%stask_tc%u = 0%s", syntax == &c ? "long " : "", loop, syntax->end);
    CODE(&code->in_body, "task_tc%u = task_tc%u + 1%s", loop, loop, syntax->end);
    if (syntax == &c) {
        CODE(&code->after_loop, "#pragma omp critical (tc_merge)");
        CODE(&code->after_loop, "{");
    } else {
        tc_lines_directive(&code->after_loop, "critical (tc_merge)");
    }
    TC_EACH (const TcVariableVerdict, variable, selected)
        if (g_hash_table_add(stamps, variable->stamp))
            write_group(code, syntax, selected, variable->stamp);
    if (syntax == &c)
        CODE(&code->after_loop, "}");
    else
        tc_lines_directive(&code->after_loop, "end critical (tc_merge)");
}
