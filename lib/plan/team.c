#include "lib/plan/team.h"

#include "lib/plan/own_copies.h"
#include "lib/plan/selections.h"

static void write_brace(TcLines *lines, const char *brace)
{
    if (!tc_dialect_is_fortran(lines->dialect))
        tc_lines_threaded_code(lines, "%s", brace);
}

void tc_write_team(TcDirective directive, TcLines *before, TcLines *in_body, TcLines *after)
{
    TcTeamCode code;
    TcLines *const parts[] = {&code.before_team, &code.before_loop, &code.in_body, &code.after_loop,
                              &code.after_team};
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        *parts[i] = tc_lines(before->dialect, before->indent);
    tc_write_selections(directive, &code);
    tc_write_own_copies(directive, &code);
    if (code.before_team.text->len)
        write_brace(before, "{");
    tc_lines_append(before, &code.before_team);
    if (code.after_loop.text->len) {
        tc_directive_write_team(before, directive);
        write_brace(before, "{");
        tc_lines_append(before, &code.before_loop);
        tc_directive_write_loop(before, directive);
        tc_lines_append(after, &code.after_loop);
        if (tc_dialect_is_fortran(after->dialect))
            tc_lines_directive(after, "end parallel");
        write_brace(after, "}");
    } else {
        tc_directive_write(before, directive);
    }
    tc_lines_append(in_body, &code.in_body);
    tc_lines_append(after, &code.after_team);
    if (code.before_team.text->len)
        write_brace(after, "}");
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++)
        tc_lines_clear(parts[i]);
}
