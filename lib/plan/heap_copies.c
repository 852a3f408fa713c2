#include "lib/plan/heap_copies.h"

#define CODE tc_lines_threaded_code

/* An allocatable of the same name hides the array, and gfortran copies those to the heap. */
static void write_fortran(TcDirective directive, const GPtrArray *arrays, TcLines *before,
                          TcLines *after)
{
    /* Where a clause is the first to name an undeclared variable, gfortran makes it the block's. */
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables)
        if (variable->class == TC_CLASS_LASTPRIVATE && variable->loop == directive.loop &&
            !variable->rank && variable->spelling)
            CODE(before, "if (.false.) %s = %s", variable->spelling, variable->spelling);
    TC_EACH (const TcVariableVerdict, array, arrays)
        CODE(before, "associate (%s_tc_shared => %s)", array->name, array->spelling);
    CODE(before, "block");
    TC_EACH (const TcVariableVerdict, array, arrays) {
        g_autoptr(GString) shape = g_string_new(":");
        for (guint i = 1; i < array->rank; i++)
            g_string_append(shape, ",:");
        CODE(before, "%s, allocatable :: %s(%s)", array->type, array->spelling, shape->str);
    }
    TC_EACH (const TcVariableVerdict, array, arrays) {
        CODE(before, "allocate (%s, %s=%s_tc_shared)", array->spelling,
             array->class == TC_CLASS_REDUCTION || array->copies_in ? "source" : "mold",
             array->name);
        if (array->class != TC_CLASS_PRIVATE)
            CODE(after, "%s_tc_shared = %s", array->name, array->spelling);
    }
    tc_directive_write(before, directive);
    CODE(after, "end block");
    for (guint i = 0; i < arrays->len; i++)
        CODE(after, "end associate");
}

/* `@` stands for the array's name. */
static void write_for(TcLines *lines, const TcVariableVerdict *array, const char *pattern)
{
    g_autoptr(GString) code = g_string_new(pattern);
    g_string_replace(code, "@", array->spelling, 0);
    g_string_replace(code, "TYPE", array->type, 0);
    CODE(lines, "%s", code->str);
}

#define FOR_EACH_ELEMENT "for (@_tc_at = 0; @_tc_at < @_tc_bytes / sizeof(TYPE); @_tc_at++)"
#define OWN "((TYPE *)@)[@_tc_at]"
#define SHARED "((TYPE *)@_tc_shared)[@_tc_at]"

static void declare_copy(TcLines *lines, const TcVariableVerdict *array)
{
    write_for(lines, array, "__typeof__(@[0]) *const @_tc_shared = @;");
    write_for(lines, array, "const unsigned long @_tc_bytes = sizeof @;");
    if (array->class == TC_CLASS_REDUCTION)
        write_for(lines, array, "unsigned long @_tc_at;");
    write_for(lines, array,
              "__typeof__(@[0]) *const @ = (__typeof__(@_tc_shared[0]) "
              "*)__builtin_malloc(@_tc_bytes + 1);");
}

/* For the other operators, starting from the old value counts it again to no effect. */
static void fill_copy(TcLines *lines, const TcVariableVerdict *array)
{
    TcOperator operation = array->class == TC_CLASS_REDUCTION ? array->operation : TC_OP_NONE;
    write_for(lines, array, "if (!@) __builtin_abort();");
    if (operation == TC_OP_ADD || operation == TC_OP_BIT_XOR)
        write_for(lines, array, "__builtin_memset(@, 0, @_tc_bytes);");
    else if (operation == TC_OP_MULTIPLY)
        write_for(lines, array, FOR_EACH_ELEMENT " " OWN " = 1;");
    else if (operation || array->copies_in)
        write_for(lines, array, "__builtin_memcpy(@, @_tc_shared, @_tc_bytes);");
}

static void merge_copy(TcLines *lines, const TcVariableVerdict *array)
{
    if (array->class == TC_CLASS_REDUCTION) {
        g_autofree char *merge =
            array->operation >= TC_OP_MAXIMUM
                ? g_strdup_printf("    if (" OWN " %c " SHARED ") " SHARED " = " OWN ";",
                                  array->operation == TC_OP_MAXIMUM ? '>' : '<')
                : g_strdup_printf("    " SHARED " = " SHARED " %s " OWN ";",
                                  tc_operator_spelling(array->operation, TC_DIALECT_C));
        write_for(lines, array, "#pragma omp critical");
        write_for(lines, array, FOR_EACH_ELEMENT);
        write_for(lines, array, merge);
    } else if (array->class == TC_CLASS_LASTPRIVATE) {
        write_for(lines, array,
                  "if (@_tc_last == @) __builtin_memcpy(@_tc_shared, @, @_tc_bytes);");
    }
    write_for(lines, array, "__builtin_free(@);");
}

/* A pointer of the same name hides the array. The builtins need no header. */
static void write_c(TcDirective directive, const GPtrArray *arrays, TcLines *before,
                    TcLines *in_body, TcLines *after)
{
    CODE(before, "{");
    TC_EACH (const TcVariableVerdict, array, arrays)
        if (array->class == TC_CLASS_LASTPRIVATE) {
            write_for(before, array, "void *@_tc_last = 0;");
            write_for(in_body, array, "@_tc_last = @;");
        }
    tc_directive_write_team(before, directive);
    CODE(before, "{");
    TC_EACH (const TcVariableVerdict, array, arrays)
        declare_copy(before, array);
    TC_EACH (const TcVariableVerdict, array, arrays)
        fill_copy(before, array);
    tc_directive_write_loop(before, directive);
    TC_EACH (const TcVariableVerdict, array, arrays)
        merge_copy(after, array);
    CODE(after, "}");
    CODE(after, "}");
}

void tc_write_with_heap_copies(TcDirective directive, const GPtrArray *arrays, TcLines *before,
                               TcLines *in_body, TcLines *after)
{
    if (tc_dialect_is_fortran(before->dialect))
        write_fortran(directive, arrays, before, after);
    else
        write_c(directive, arrays, before, in_body, after);
}
