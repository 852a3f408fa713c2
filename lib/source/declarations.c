#include "lib/source/declarations.h"

#include "lib/base/each.h"
#include "lib/source/expression.h"
#include "lib/source/lines.h"

#include <string.h>

/* No release of gfortran makes a smaller array static unasked. */
enum { LARGEST_STACK_ARRAY = 32768 };

static void insert_after(GPtrArray *edits, TcExtent statement, TcLines *lines)
{
    g_autoptr(TcEdit) edit = tc_edit_insert(
        statement.text->path, tc_anchor_after(statement, tc_dialect_is_fortran(lines->dialect)),
        tc_lines_finish(lines), lines->dialect == TC_DIALECT_FIXED ? "      " : lines->indent,
        TC_RANK_DECLARATION);
    if (!g_ptr_array_find_with_equal_func(edits, edit, tc_records_equal, NULL))
        g_ptr_array_add(edits, g_steal_pointer(&edit));
}

static void declare_after(GPtrArray *edits, TcExtent statement, const TcSymbol *symbol)
{
    const TcRoutine *owner = symbol->owner;
    g_autofree char *indent = tc_extent_indent(statement);
    g_auto(TcLines) lines = tc_lines(owner ? owner->dialect : TC_DIALECT_C, indent);
    if (owner && tc_dialect_is_fortran(owner->dialect) && !symbol->common &&
        !(symbol->flags & TC_SYMBOL_STATED_SAVE) &&
        !(owner->flags & (TC_ROUTINE_DATA_ONLY | TC_ROUTINE_SAVES_ALL)))
        tc_lines_threaded_code(&lines, "save %s", symbol->name);
    tc_lines_directive(&lines, symbol->common ? "threadprivate(/%s/)" : "threadprivate(%s)",
                       symbol->common ? symbol->common : symbol->name);
    insert_after(edits, statement, &lines);
}

void tc_declare_threadprivate(GPtrArray *edits, const GPtrArray *declared)
{
    TC_EACH (const TcSymbol, symbol, declared) {
        if (symbol->owner && tc_dialect_is_fortran(symbol->owner->dialect) && !symbol->common)
            declare_after(edits, symbol->owner->last_declaration, symbol);
        else
            for (guint i = 0; i < symbol->declarations->len; i++)
                declare_after(edits, g_array_index(symbol->declarations, TcExtent, i), symbol);
    }
}

void tc_declare(GPtrArray *edits, const TcRoutine *routine, const char *line, gboolean is_threaded)
{
    g_autofree char *indent = tc_extent_indent(routine->last_declaration);
    g_auto(TcLines) lines = tc_lines(routine->dialect, indent);
    (is_threaded ? tc_lines_threaded_code : tc_lines_code)(&lines, "%s", line);
    insert_after(edits, routine->last_declaration, &lines);
}

gboolean tc_moves_to_stack(const TcSymbol *symbol)
{
    const guint elsewhere =
        TC_SYMBOL_PARAMETER | TC_SYMBOL_RESULT | TC_SYMBOL_ALLOCATABLE | TC_SYMBOL_REFERENCE;
    return symbol->owner && tc_dialect_is_fortran(symbol->owner->dialect) &&
           symbol->duration == TC_AUTOMATIC && !(symbol->flags & elsewhere) && !symbol->scope &&
           symbol->bytes > LARGEST_STACK_ARRAY && !(symbol->owner->flags & TC_ROUTINE_RECURSIVE);
}

void tc_declare_saved(GPtrArray *edits, const TcSymbol *symbol)
{
    const TcRoutine *owner = symbol->owner;
    if (owner->flags & TC_ROUTINE_PURE) {
        tc_declare_allocatable(edits, symbol);
        return;
    }
    g_autofree char *line = g_strconcat("save ", symbol->name, NULL);
    tc_declare(edits, owner, line, TRUE);
}

/* Before its label, if it has one. */
static TcAnchor before_first_statement(const TcRoutine *routine)
{
    TcExtent first = routine->body->children[0]->extent;
    const char *line =
        first.text->bytes + tc_source_text_line_start(first.text, tc_extent_first_line(first));
    if (tc_dialect_is_fortran(routine->dialect) &&
        line + strspn(line, " \t0123456789") >= first.text->bytes + first.start)
        first.start = (guint)(line - first.text->bytes);
    return tc_anchor_before(first);
}

/* The bounds in a DIMENSION attribute, where the name has none of its own. */
static char *bounds_of(const TcSymbol *symbol)
{
    g_autoptr(GRegex) attribute = g_regex_new("dimension\\s*(\\((?:[^()]++|(?1))*\\))",
                                              G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
    if (symbol->bounds_at.end > symbol->bounds_at.start)
        return tc_expression_text(&(TcNode){.extent = symbol->bounds_at}, symbol->owner->dialect);
    for (guint i = 0; i < symbol->declarations->len; i++) {
        g_autofree char *text = tc_expression_text(
            &(TcNode){.extent = g_array_index(symbol->declarations, TcExtent, i)},
            symbol->owner->dialect);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(attribute, text, 0, &match))
            return g_match_info_fetch(match, 1);
    }
    return NULL;
}

void tc_declare_allocatable(GPtrArray *edits, const TcSymbol *symbol)
{
    const TcRoutine *owner = symbol->owner;
    g_autofree char *bounds = symbol->type.rank ? bounds_of(symbol) : NULL;
    if (!bounds || symbol->flags & (TC_SYMBOL_EQUIVALENCED | TC_SYMBOL_NAMELIST) ||
        owner->flags & TC_ROUTINE_HAS_ENTRY || !owner->body->count ||
        symbol->name_at.text != owner->extent.text)
        return;
    g_autoptr(GString) shape = g_string_new("(:");
    for (guint i = 1; i < symbol->type.rank; i++)
        g_string_append(shape, ",:");
    TcExtent old = symbol->bounds_at.end > symbol->bounds_at.start
                       ? symbol->bounds_at
                       : (TcExtent){symbol->name_at.text, symbol->name_at.end, symbol->name_at.end};
    g_autofree char *deferred = g_strdup_printf("%-*s",
                                                owner->dialect == TC_DIALECT_FIXED &&
                                                        tc_extent_first_line(old) ==
                                                            tc_extent_last_line(old)
                                                    ? (int)(old.end - old.start)
                                                    : 0,
                                                g_string_append_c(shape, ')')->str),
                    *indent = tc_extent_indent(owner->last_declaration);
    g_ptr_array_add(edits, tc_edit_replace(old, deferred));
    g_auto(TcLines) declaration = tc_lines(owner->dialect, indent),
                    allocation = tc_lines(owner->dialect, indent);
    tc_lines_code(&declaration, "allocatable :: %s", symbol->name);
    insert_after(edits, owner->last_declaration, &declaration);
    tc_lines_code(&allocation, "allocate (%s%s)", symbol->name, bounds);
    g_ptr_array_add(edits, tc_edit_insert(owner->extent.text->path, before_first_statement(owner),
                                          tc_lines_finish(&allocation), indent, TC_RANK_END_INNER));
}

/* NULL if a parameter has no name. The caller frees it. */
static char *own_call(const TcRoutine *routine)
{
    g_autoptr(GString) call = g_string_new(routine->name);
    g_string_append_c(call, '(');
    for (guint i = (routine->flags & TC_ROUTINE_METHOD) != 0; i < routine->parameters->len; i++) {
        const TcSymbol *parameter = routine->parameters->pdata[i];
        if (!parameter || !parameter->name || !parameter->name[0])
            return NULL;
        g_string_append_printf(call, "%s%s", g_str_has_suffix(call->str, "(") ? "" : ", ",
                               parameter->name);
    }
    return g_strconcat(call->str, ")", NULL);
}

static void write_c_team(TcLines *lines, const TcRoutine *routine, const char *call)
{
    gboolean has_value = (routine->flags & TC_ROUTINE_RETURNS_VALUE) != 0;
    g_string_append(lines->text, "#ifdef _OPENMP\n");
    tc_lines_code(lines, "if (!omp_get_level()) {");
    if (has_value)
        tc_lines_code(lines, "    __typeof__(%s) team_result;", call);
    tc_lines_directive(lines, "parallel");
    tc_lines_directive(lines, "single");
    tc_lines_code(lines, "    %s%s;", has_value ? "team_result = " : "", call);
    tc_lines_code(lines, "    return%s;", has_value ? " team_result" : "");
    tc_lines_code(lines, "}");
    g_string_append(lines->text, "#endif\n");
}

static void write_fortran_team(TcLines *lines, const TcRoutine *routine, const char *call)
{
    const TcSymbol *result = NULL;
    TC_EACH (const TcSymbol, symbol, routine->symbols)
        result = symbol->flags & TC_SYMBOL_RESULT ? symbol : result;
    tc_lines_threaded_code(lines, "if (omp_get_level() == 0) then");
    tc_lines_directive(lines, "parallel");
    tc_lines_directive(lines, "single");
    tc_lines_threaded_code(lines, "%s%s %s", result ? result->name : "call", result ? " =" : "",
                           call);
    tc_lines_directive(lines, "end single");
    tc_lines_directive(lines, "end parallel");
    tc_lines_threaded_code(lines, "return");
    tc_lines_threaded_code(lines, "end if");
}

gboolean tc_start_team_in(GPtrArray *edits, const TcRoutine *routine)
{
    g_autofree char *call = own_call(routine),
                    *indent = tc_extent_indent(routine->body->children[0]->extent);
    if (!call || (routine->host && !tc_dialect_is_fortran(routine->dialect)) ||
        routine->flags & (TC_ROUTINE_VARIADIC | TC_ROUTINE_HAS_ENTRY | TC_ROUTINE_VIRTUAL))
        return FALSE;
    const char *path = routine->extent.text->path;
    g_auto(TcLines) lines = tc_lines(routine->dialect, indent),
                    declaration = tc_lines(routine->dialect, indent);
    if (tc_dialect_is_fortran(routine->dialect)) {
        if (!g_hash_table_contains(routine->names, "omp_get_level"))
            tc_lines_threaded_code(&declaration, "integer(4), external :: omp_get_level");
        insert_after(edits, routine->last_declaration, &declaration);
        write_fortran_team(&lines, routine, call);
    } else {
        guint start = g_str_has_prefix(routine->extent.text->bytes, "\xef\xbb\xbf") ? 3 : 0;
        g_ptr_array_add(edits, tc_edit_insert(path, (TcAnchor){start, 1, FALSE},
                                              "#ifdef _OPENMP\n#include <omp.h>\n#endif\n", "",
                                              TC_RANK_DECLARATION));
        write_c_team(&lines, routine, call);
    }
    g_ptr_array_add(edits, tc_edit_insert(path, before_first_statement(routine),
                                          tc_lines_finish(&lines), indent, TC_RANK_PREPARATION));
    return TRUE;
}
