#include "lib/plan/own_copies.h"

#include <string.h>

#define CODE tc_lines_threaded_code

/* `@` stands for its name. */
static void write_for(TcLines *lines, const TcVariableVerdict *variable, const char *pattern)
{
    const char *const fields[][2] = {{"@", variable->spelling},
                                     {"TYPE", variable->type},
                                     {"FIRST", variable->first},
                                     {"LENGTH", variable->length},
                                     {"MEMBER", variable->member}};
    g_autoptr(GString) code = g_string_new(NULL);
    while (*pattern) {
        gsize i = 0;
        while (i < G_N_ELEMENTS(fields) && !g_str_has_prefix(pattern, fields[i][0]))
            i++;
        if (i == G_N_ELEMENTS(fields))
            g_string_append_c(code, *pattern);
        else if (fields[i][1])
            g_string_append(code, fields[i][1]);
        pattern += i == G_N_ELEMENTS(fields) ? 1 : strlen(fields[i][0]);
    }
    CODE(lines, "%s", code->str);
}

static TcOperator operator_of(const TcVariableVerdict *variable)
{
    return variable->class == TC_CLASS_REDUCTION ? variable->operation : TC_OP_NONE;
}

static char *colons(guint count)
{
    GString *text = g_string_new(NULL);
    while (count--)
        g_string_append(text, ":,");
    return g_string_free(text, FALSE);
}

static void associate(TcLines *lines, const TcVariableVerdict *array)
{
    g_autofree char *whole = colons(array->rank - 1),
                    *section = g_strconcat("associate (@_tc_shared => @(", whole, ":LENGTH)",
                                           array->first ? ", @_tc_low => lbound(@))" : ")", NULL);
    write_for(lines, array, array->length ? section : "associate (@_tc_shared => @)");
}

/* A section's bounds start from 1, whatever the array's were. */
static void allocate(TcLines *lines, const TcVariableVerdict *array)
{
    g_autoptr(GString) pattern = g_string_new("allocate (@");
    for (guint i = 1; array->first && i <= array->rank; i++)
        g_string_append_printf(pattern, "%s@_tc_low(%u): @_tc_low(%u) + size(@_tc_shared, %u) - 1",
                               i > 1 ? ", " : "(", i, i, i);
    write_for(lines, array,
              g_string_append(pattern, array->first ? "))" : ", mold=@_tc_shared)")->str);
}

/* An allocatable of the same name hides the array, and gfortran copies those to the heap. A sum
 * leaves alone the elements that it did not reach, which may not exist. */
static void write_fortran(TcDirective directive, const GPtrArray *arrays, TcTeamCode *code)
{
    TcLines *before = &code->before_team, *after = &code->after_team;
    /* Where a clause is the first to name an undeclared variable, gfortran makes it the block's. */
    TC_EACH (const TcVariableVerdict, variable, directive.verdict->variables)
        if (variable->class >= TC_CLASS_LINEAR && variable->class <= TC_CLASS_SELECTED &&
            variable->loop == directive.loop && !variable->rank && variable->spelling)
            write_for(before, variable, "if (.false.) @ = @");
    TC_EACH (const TcVariableVerdict, array, arrays)
        associate(before, array);
    CODE(before, "block");
    TC_EACH (const TcVariableVerdict, array, arrays) {
        g_autofree char *shape = colons(array->rank - 1);
        CODE(before, "%s, allocatable :: %s(%s:)", array->type, array->spelling, shape);
    }
    TC_EACH (const TcVariableVerdict, array, arrays) {
        gboolean adds = array->length && operator_of(array) == TC_OP_ADD;
        allocate(before, array);
        if (array->class == TC_CLASS_REDUCTION || array->copies_in)
            write_for(before, array, adds ? "@ = 0" : "@ = @_tc_shared");
        if (array->class != TC_CLASS_PRIVATE)
            write_for(after, array,
                      adds ? "where (@ .ne. 0) @_tc_shared = @_tc_shared + @" : "@_tc_shared = @");
    }
    CODE(after, "end block");
    for (guint i = 0; i < arrays->len; i++)
        CODE(after, "end associate");
}

/* How the numbers of each kind of copy are gone through. */
static const struct {
    const char *loop, *own, *shared;
} walks[TC_COPIES] = {
#define ON_HEAP                                                                                    \
    {                                                                                              \
        "for (@_tc_at = 0; @_tc_at < @_tc_bytes / sizeof(TYPE); @_tc_at++)",                       \
            "((TYPE *)@_tc_own)[@_tc_at]", "((TYPE *)@_tc_shared)[@_tc_at]"                        \
    }
    [TC_COPY_OF_ARRAY] = ON_HEAP,
    [TC_COPY_OF_SECTION] = ON_HEAP,
    [TC_COPY_BY_POINTER] = ON_HEAP,
    [TC_COPY_OF_VECTOR] = {"for (unsigned long @_tc_at = 0; @_tc_at < @.size(); @_tc_at++)",
                           "@[@_tc_at]", "(*@_tc_shared)[@_tc_at]"},
    [TC_COPY_OF_OBJECT] = {NULL, "@MEMBER", "(*@_tc_shared)MEMBER"},
};

static gboolean is_on_heap(const TcVariableVerdict *variable)
{
    return variable->copy >= TC_COPY_OF_ARRAY && variable->copy <= TC_COPY_BY_POINTER;
}

/* In `statement`, OWN and SHARED stand for one number of each. */
static void write_for_each(TcLines *lines, const TcVariableVerdict *variable, const char *statement)
{
    guint copy = variable->copy % TC_COPIES;
    g_autoptr(GString) pattern = g_string_new(walks[copy].loop ? "    " : "");
    g_string_append(pattern, statement);
    g_string_replace(pattern, "OWN", walks[copy].own, 0);
    g_string_replace(pattern, "SHARED", walks[copy].shared, 0);
    if (walks[copy].loop)
        write_for(lines, variable, walks[copy].loop);
    write_for(lines, variable, pattern->str);
}

static gboolean is_shifted(const TcVariableVerdict *variable)
{
    return variable->first && !g_str_equal(variable->first, "0");
}

/* A null pointer stays null, since the loop may test it. */
static void point_to_copy(TcLines *lines, const TcVariableVerdict *variable, const char *type)
{
    g_autofree char *pattern =
        g_strconcat(type, "@ = @_tc_shared ? (__typeof__(@_tc_array[0]) *)@_tc_own",
                    is_shifted(variable) ? " - (FIRST)" : "", " : 0;", NULL);
    write_for(lines, variable, pattern);
}

/* A variable of the same name hides the old one. The builtins need no header. */
static void declare_copy(TcTeamCode *code, const TcVariableVerdict *variable)
{
    TcLines *outside = &code->before_team, *inside = &code->before_loop;
    if (!is_on_heap(variable)) {
        write_for(outside, variable, "__typeof__(@) *const @_tc_shared = &@;");
        write_for(inside, variable, "__typeof__(@) @ = *@_tc_shared;");
        return;
    }

    write_for(outside, variable, "__typeof__(@[0]) *const @_tc_array = @;");
    write_for(outside, variable,
              is_shifted(variable)
                  ? "void *const @_tc_shared = @_tc_array ? @_tc_array + (FIRST) : 0;"
                  : "void *const @_tc_shared = @_tc_array;");
    if (variable->length)
        write_for(outside, variable, "const long @_tc_length = @_tc_shared ? (long)(LENGTH) : 0;");
    write_for(
        outside, variable,
        variable->length
            ? "const unsigned long @_tc_bytes = @_tc_length > 0 ? @_tc_length * sizeof @[0] : 0;"
            : "const unsigned long @_tc_bytes = sizeof @;");
    if (variable->class == TC_CLASS_LASTPRIVATE)
        write_for(outside, variable, "void *@_tc_last = 0;");
    if (variable->class == TC_CLASS_REDUCTION)
        write_for(inside, variable, "unsigned long @_tc_at;");
    write_for(inside, variable, "void *const @_tc_own = __builtin_malloc(@_tc_bytes + 1);");
    if (variable->copy != TC_COPY_BY_POINTER)
        point_to_copy(inside, variable, "__typeof__(@[0]) *");
}

/* For the other operators, starting from the old value counts it again to no effect. */
static void fill_copy(TcLines *lines, const TcVariableVerdict *variable)
{
    TcOperator operation = operator_of(variable);
    gboolean starts_at_zero = operation == TC_OP_ADD || operation == TC_OP_BIT_XOR;
    if (is_on_heap(variable))
        write_for(lines, variable, "if (!@_tc_own) __builtin_abort();");
    if (variable->copy == TC_COPY_BY_POINTER)
        point_to_copy(lines, variable, "");
    if (starts_at_zero && is_on_heap(variable))
        write_for(lines, variable, "__builtin_memset(@_tc_own, 0, @_tc_bytes);");
    else if (starts_at_zero || operation == TC_OP_MULTIPLY)
        write_for_each(lines, variable, starts_at_zero ? "OWN = 0;" : "OWN = 1;");
    else if (is_on_heap(variable) && (operation || variable->copies_in))
        write_for(lines, variable,
                  "if (@_tc_bytes) __builtin_memcpy(@_tc_own, @_tc_shared, @_tc_bytes);");
}

static void merge_copy(TcTeamCode *code, const TcVariableVerdict *variable)
{
    TcLines *lines = &code->after_loop;
    TcOperator operation = operator_of(variable);
    if (operation) {
        g_autofree char *merge =
            operation >= TC_OP_MAXIMUM ? g_strdup_printf("if (OWN %c SHARED) SHARED = OWN;",
                                                         operation == TC_OP_MAXIMUM ? '>' : '<')
            : operation == TC_OP_ADD
                ? g_strdup(variable->length ? "if (OWN != (TYPE)0) SHARED += OWN;"
                                            : "SHARED += OWN;")
                : g_strdup_printf("SHARED = SHARED %s OWN;",
                                  tc_operator_spelling(operation, TC_DIALECT_C));
        write_for(lines, variable, "#pragma omp critical (tc_merge)");
        write_for_each(lines, variable, merge);
    } else if (variable->class == TC_CLASS_LASTPRIVATE) {
        write_for(&code->in_body, variable, "@_tc_last = @_tc_own;");
        write_for(lines, variable,
                  "if (@_tc_last == @_tc_own && @_tc_bytes) __builtin_memcpy(@_tc_shared, "
                  "@_tc_own, @_tc_bytes);");
    }
    if (variable->copy == TC_COPY_BY_POINTER)
        write_for(lines, variable, "@ = @_tc_array;");
    if (is_on_heap(variable))
        write_for(lines, variable, "__builtin_free(@_tc_own);");
}

/* The members of one structure share its copy. */
static void write_c(const GPtrArray *variables, TcTeamCode *code)
{
    g_autoptr(GHashTable) declared = g_hash_table_new(g_str_hash, g_str_equal);
    CODE(&code->before_loop, "#pragma GCC diagnostic push");
    CODE(&code->before_loop, "#pragma GCC diagnostic ignored \"-Wshadow\"");
    TC_EACH (const TcVariableVerdict, variable, variables)
        if (g_hash_table_add(declared, variable->spelling))
            declare_copy(code, variable);
    CODE(&code->before_loop, "#pragma GCC diagnostic pop");

    TC_EACH (const TcVariableVerdict, variable, variables) {
        fill_copy(&code->before_loop, variable);
        merge_copy(code, variable);
    }
}

void tc_write_own_copies(TcDirective directive, TcTeamCode *code)
{
    g_autoptr(GPtrArray) variables = g_ptr_array_new();
    TC_EACH (TcVariableVerdict, variable, directive.verdict->variables)
        if (tc_directive_copies(directive, variable))
            g_ptr_array_add(variables, variable);
    if (variables->len && tc_dialect_is_fortran(code->before_team.dialect))
        write_fortran(directive, variables, code);
    else if (variables->len)
        write_c(variables, code);
}
