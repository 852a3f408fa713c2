#include "lib/source/flow.h"
#include "tests/unit/c_dump.h"

#include <criterion/criterion.h>

static gboolean stops(const TcNode *call, gpointer unused)
{
    (void)unused;
    return (call->flags & TC_NODE_STOPS) != 0;
}

/* Its steps are known by the variables a to e, which it uses once each. */
static const TcRoutine *routine_of(const char *body)
{
    g_autofree char *text = g_strdup_printf(
        "_Noreturn void quit(void); void f(int a, int b, int c, int d, int e) { %s }", body);
    return routine_named(parse_text("f.c", text, ""), "f");
}

/* 0 for a step that uses none. */
static char name_of(const TcRoutine *routine, guint step)
{
    TC_NODE_EACH (node, routine->body)
        if (node->kind == TC_NAME && tc_flow_step(node) == step)
            return node->text[0];
    return 0;
}

static void append_next(GString *text, const TcRoutine *routine, const TcFlow *flow, guint step)
{
    guint count;
    const guint *next = tc_flow_successors(flow, step, &count);
    for (guint i = 0; i < count; i++) {
        int name = next[i] == tc_flow_end(flow) ? '.' : name_of(routine, next[i]);
        if (name)
            g_string_append_c(text, (char)name);
        else
            append_next(text, routine, flow, next[i]);
    }
}

/* "a>bc" says that b and c can follow a. A full stop is the return. */
static void expect_flow(const char *body, const char *expected)
{
    const TcRoutine *routine = routine_of(body);
    TcFlow *flow = tc_flow_new(routine, stops, NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint step = 0; step < tc_flow_end(flow); step++) {
        if (!name_of(routine, step))
            continue;
        g_string_append_printf(text, "%s%c>", text->len ? " " : "", name_of(routine, step));
        append_next(text, routine, flow, step);
    }
    cr_expect_str_eq(text->str, expected, "%s gave %s", body, text->str);
    tc_flow_free(flow);
}

Test(source_flow, branches)
{
    expect_flow("if (a) b++; else c++; d++;", "a>bc b>d c>d d>.");
    expect_flow("if (a) return; if (b) quit(); c++;", "a>.b b>c c>.");
    expect_flow("again: a++; if (b) goto again; c++;", "a>b b>ac c>.");
    expect_flow("switch (a) { case 1: b++; case 2: c++; break; default: d++; } e++;",
                "a>bcd b>c c>e d>e e>.");
}

/* The first test is a step of its own, with no name. */
Test(source_flow, loops)
{
    expect_flow("for (a = 0; b; c++) d++; e++;", "a>de b>de c>b d>c e>.");
    expect_flow("while (a) { if (b) continue; if (c) break; d++; } e++;", "a>be b>ac c>ed d>a e>.");
    expect_flow("a++; do c++; while (b);", "a>c b>c. c>b");
}

Test(source_flow, a_dead_end_is_where_every_way_on_stops)
{
    const TcRoutine *routine = routine_of("if (a) { b++; if (c) d++; quit(); } e++;");
    const TcNode *body = routine->body;
    TcFlow *flow = tc_flow_new(routine, stops, NULL);
    g_autofree guint8 *ends = tc_flow_dead_ends(flow, (TcStatements){body, body});
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint step = body->number; step <= body->last; step++)
        if (ends[step - body->number] && name_of(routine, step))
            g_string_append_c(names, name_of(routine, step));
    cr_expect_str_eq(names->str, "bcd");
    tc_flow_free(flow);
}
