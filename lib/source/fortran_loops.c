/* The loops of Fortran, and what stands in the way of annotating one. */
#include "lib/source/fortran_statements.h"
#include "lib/source/loop_syntax.h"
#include "lib/source/pattern.h"

#include <string.h>

static const char procedure_expression[] =
    "^(?:pure|impure|simple|elemental|recursive|non_recursive|module|doubleprecision|doublecomplex|"
    "(?:integer|real|complex|logical|character|type|class)(?:\\*\\d*+)?(\\((?:[^()]++|(?1))*+\\))?)"
    "*+"
    "(?=subroutine\\w|function\\w++\\()";

GArray *tc_fortran_loop_spans(const TcCode *code)
{
    g_autoptr(GArray) statements = tc_fortran_statements(code);
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(TcLineSpan));
    for (guint i = 0; i < statements->len; i++) {
        const TcStatement *loop = tc_statement_at(statements, i);
        TcLineSpan span = {loop->first_line, tc_statement_at(statements, loop->end)->last_line};
        if (loop->end)
            g_array_append_val(spans, span);
    }
    return spans;
}

/* What lies around a statement. */
typedef struct {
    const TcStatement *loop;      /* the innermost DO, or NULL */
    const TcStatement *procedure; /* its first statement, or NULL */
} Enclosure;

struct TcFortranLoops {
    GArray *statements;
    Enclosure *enclosures; /* for each statement */
    TcPattern *header;
};

static const Enclosure *enclosure_of(const TcFortranLoops *loops, const TcStatement *statement)
{
    return &loops->enclosures[statement - tc_statement_at(loops->statements, 0)];
}

TcFortranLoops *tc_fortran_loops_new(const TcCode *code)
{
    GArray *statements = tc_fortran_statements(code);
    TcFortranLoops *loops = g_new(TcFortranLoops, 1);
    *loops = (TcFortranLoops){statements, g_new(Enclosure, statements->len),
                              tc_pattern_new(procedure_expression)};
    Enclosure around = {0};
    for (guint i = 0; i < statements->len; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        const char *text = statement->text;
        while (around.loop && around.loop->end < i)
            around.loop = enclosure_of(loops, around.loop)->loop;
        loops->enclosures[i] = around;
        if (statement->end)
            around.loop = statement;
        else if (around.procedure && tc_fortran_ends_procedure(text))
            around.procedure = enclosure_of(loops, around.procedure)->procedure;
        else if (!tc_fortran_is_assignment(text) &&
                 tc_pattern_find(loops->header, text, strlen(text), 0))
            around.procedure = statement;
    }
    return loops;
}

void tc_fortran_loops_free(TcFortranLoops *loops)
{
    g_array_unref(loops->statements);
    g_free(loops->enclosures);
    tc_pattern_free(loops->header);
    g_free(loops);
}

static void add_purity(const TcFortranLoops *loops, guint index, GPtrArray *changes)
{
    for (const TcStatement *outer = loops->enclosures[index].loop; outer;
         outer = enclosure_of(loops, outer)->loop)
        if (outer->is_concurrent)
            tc_changes_add(changes,
                           "The DO CONCURRENT on line %u allows no such calls inside it: rewrite "
                           "it as a plain DO.",
                           outer->first_line);
    const TcStatement *procedure = loops->enclosures[index].procedure;
    if (!procedure || !tc_pattern_find(loops->header, procedure->text, strlen(procedure->text), 0))
        return;
    g_autofree char *prefix = g_strndup(procedure->text, tc_pattern_group(loops->header, 0).length);
    if (!strstr(prefix, "impure") &&
        (strstr(prefix, "pure") || strstr(prefix, "elemental") || strstr(prefix, "simple")))
        tc_changes_add(changes,
                       "The procedure on line %u is %s, which allows no such calls: make it "
                       "IMPURE while it is annotated, or annotate a loop in its caller.",
                       procedure->first_line, strstr(prefix, "elemental") ? "ELEMENTAL" : "PURE");
}

/* The outermost other DO that ends on the same statement, or NULL. */
static const TcStatement *find_sharer(const TcFortranLoops *loops, const TcStatement *loop)
{
    const TcStatement *sharer = NULL, *end = tc_statement_at(loops->statements, loop->end);
    for (const TcStatement *other = enclosure_of(loops, end)->loop;
         other && other->end == loop->end; other = enclosure_of(loops, other)->loop)
        if (other != loop)
            sharer = other;
    return sharer;
}

static void add_ending(const TcFortranLoops *loops, guint index, GPtrArray *changes)
{
    const TcStatement *loop = tc_statement_at(loops->statements, index);
    const TcStatement *end = tc_statement_at(loops->statements, loop->end);
    const TcStatement *sharer = find_sharer(loops, loop);
    if (sharer) {
        tc_changes_add(changes,
                       "The DO on line %u also ends at label %u: give each loop a CONTINUE with a "
                       "label of its own, and put the site end after this loop's.",
                       sharer->first_line, end->label);
        return;
    }
    if (!g_str_equal(end->text, "continue") && !g_str_has_prefix(end->text, "enddo"))
        tc_changes_add(
            changes,
            "The loop ends on the statement labelled %u on line %u: end it on a CONTINUE "
            "after that statement, and put the site end after the CONTINUE.",
            end->label, end->first_line);
}

static gboolean jumps_to(const TcStatement *statement, guint label)
{
    g_autoptr(GArray) jumps = tc_fortran_jumps(statement);
    for (guint i = 0; i < jumps->len; i++)
        if (g_array_index(jumps, TcJump, i).label == label)
            return TRUE;
    return FALSE;
}

static void add_entry(const GArray *statements, guint index, GPtrArray *changes)
{
    const guint label = tc_statement_at(statements, index)->label;
    if (!label)
        return;
    guint i = index;
    while (i > 0 && !tc_fortran_ends_procedure(tc_statement_at(statements, i - 1)->text))
        i--;
    for (; i < statements->len; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        if (tc_fortran_ends_procedure(statement->text))
            return;
        if (jumps_to(statement, label)) {
            tc_changes_add(changes,
                           "Line %u jumps to label %u on the DO, past the site begin: move the "
                           "label to the site begin.",
                           statement->first_line, label);
            return;
        }
    }
}

/* `names` are those of the loop and of the constructs in it. */
static const char *leaving_keyword(const char *action, GHashTable *names)
{
    static const struct {
        const char *spelling, *shown;
        gboolean takes_name;
    } keywords[] = {{"return", "RETURN", FALSE},
                    {"stop", "STOP", FALSE},
                    {"errorstop", "ERROR STOP", FALSE},
                    {"exit", "EXIT", TRUE},
                    {"cycle", "CYCLE", TRUE}};
    for (gsize i = 0; i < G_N_ELEMENTS(keywords); i++) {
        if (!g_str_has_prefix(action, keywords[i].spelling) || tc_fortran_is_assignment(action))
            continue;
        const char *name = action + strlen(keywords[i].spelling);
        if (!keywords[i].takes_name || (*name && !g_hash_table_contains(names, name)))
            return keywords[i].shown;
    }
    return NULL;
}

static void add_exits(const GArray *statements, guint index, GPtrArray *changes)
{
    const guint end = tc_statement_at(statements, index)->end;
    g_autoptr(GHashTable) labels = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = index; i <= end; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        if (i > index)
            g_hash_table_add(labels, GUINT_TO_POINTER(statement->label));
        if (statement->name)
            g_hash_table_add(names, statement->name);
    }
    for (guint i = index + 1; i <= end; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        const char *keyword = leaving_keyword(statement->action, names);
        if (keyword)
            tc_changes_add_exit(changes, keyword, statement->first_line);
        g_autoptr(GArray) jumps = tc_fortran_jumps(statement);
        for (guint j = 0; j < jumps->len; j++) {
            const TcJump *jump = &g_array_index(jumps, TcJump, j);
            if (!g_hash_table_contains(labels, GUINT_TO_POINTER(jump->label)))
                tc_changes_add_exit(changes, jump->kind, statement->first_line);
        }
    }
}

static TcLoopShape describe(const TcFortranLoops *loops, guint index, GPtrArray *changes)
{
    const GArray *statements = loops->statements;
    const TcStatement *loop = tc_statement_at(statements, index);
    const TcStatement *end = tc_statement_at(statements, loop->end);
    const TcLoopShape shape = {loop->first_line, loop->last_line, loop[1].first_line,
                               end->last_line};
    if (loop->is_concurrent)
        tc_changes_add(changes,
                       "DO CONCURRENT allows no such calls inside it: rewrite it as a plain DO.");
    add_purity(loops, index, changes);
    tc_changes_add_crowding(changes, shape, index ? loop[-1].last_line : 0,
                            loop->end + 1 < statements->len ? end[1].first_line : 0);
    add_ending(loops, index, changes);
    add_entry(statements, index, changes);
    add_exits(statements, index, changes);
    return shape;
}

/* The compiler makes loops of these too. */
static const char *implicit_loop_kind(const TcStatement *statement)
{
    if (g_str_has_prefix(statement->action, "forall("))
        return "a FORALL";
    if (g_str_has_prefix(statement->action, "where(") ||
        tc_fortran_is_assignment(statement->action))
        return "array syntax";
    return NULL;
}

TcLoopShape tc_fortran_loop_shape(const TcFortranLoops *loops, guint line, GPtrArray *changes)
{
    const GArray *statements = loops->statements;
    const char *implicit = NULL;
    for (guint i = tc_statement_from(statements, line); i < statements->len; i++) {
        const TcStatement *statement = tc_statement_at(statements, i);
        if (line < statement->first_line)
            break;
        if (statement->end)
            return describe(loops, i, changes);
        implicit = implicit ? implicit : implicit_loop_kind(statement);
    }
    if (implicit)
        tc_changes_add(changes,
                       "Line %u has no DO. If its loop is %s, which has no place for a call, "
                       "rewrite it as a DO loop.",
                       line, implicit);
    return (TcLoopShape){0};
}
