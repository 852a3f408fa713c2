/* The routines that some lines of a function call. */
#include "lib/binary/code.h"

#include "lib/binary/function.h"
#include "lib/binary/names.h"
#include "lib/binary/ranges.h"
#include "lib/source/path.h"

#include <string.h>

typedef struct {
    TcDwarfUnit *unit;
    const char *file;
    guint first, last;
} Lines;

/* `file` may be as __FILE__ spelled it, from a directory that is not known. */
static gboolean is_same_file(const char *path, const char *file)
{
    while (g_str_has_prefix(file, "./") || g_str_has_prefix(file, "../"))
        file = strchr(file, '/') + 1;
    if (!g_str_has_suffix(path, file))
        return FALSE;
    const gsize before = strlen(path) - strlen(file);
    return !before || path[before - 1] == '/';
}

static gboolean is_in_file(const Lines *lines, TcPosition position)
{
    if (!position.file)
        return FALSE;
    g_autofree char *path = tc_unit_path(lines->unit, position.file);
    return g_str_equal(position.file, lines->file) || is_same_file(path, lines->file);
}

/* The annotations, and calls that the compiler adds. */
static gboolean is_machinery(const char *name)
{
    static const char *const prefixes[] = {"threadcast_",
                                           "annotate_",
                                           "Annotate::",
                                           "advisor_annotate::",
                                           "__itt_",
                                           "__tls_get_addr",
                                           "__stack_chk_",
                                           "__cxa_",
                                           "_Unwind_",
                                           "__clang_call_terminate",
                                           "__asan_",
                                           "__ubsan_",
                                           "__tsan_",
                                           "__msan_",
                                           "__gcov_",
                                           "__cyg_profile_",
                                           "__fentry__",
                                           "_gfortran_runtime_error",
                                           "_gfortran_os_error",
                                           NULL};
    for (const char *const *prefix = prefixes; *prefix; prefix++)
        if (g_str_has_prefix(name, *prefix))
            return TRUE;
    return g_str_equal(name, "mcount");
}

static void add_name(GHashTable *names, const char *name)
{
    if (name && !is_machinery(name))
        g_hash_table_add(names, g_strdup(name));
}

static gboolean is_call(const TcMachineFunction *routine, const TcInstruction *instruction)
{
    if (instruction->step == TC_STEP_JUMP || instruction->step == TC_STEP_BRANCH)
        return !tc_ranges_find(routine->pieces, instruction->target);
    return instruction->step == TC_STEP_CALL;
}

static void add_callee(GHashTable *names, TcBinary *binary, const TcInstruction *call)
{
    const char *import = tc_machine_function_import(binary, call);
    if (import) {
        g_autofree char *name = tc_name_from_symbol(import);
        add_name(names, name);
    } else if (call->target) {
        const TcMachineFunction *callee = tc_machine_function_at(binary, call->target);
        add_name(names, callee ? callee->name : NULL);
    }
}

typedef struct {
    TcPosition position;
    TcInstance *inlined; /* or else it is made by `instruction` */
    const TcInstruction *instruction;
} Call;

static int compare_lines(gconstpointer first, gconstpointer second)
{
    const guint a = ((const Call *)first)->position.line, b = ((const Call *)second)->position.line;
    return (a > b) - (a < b);
}

/* Sorted by line, since one function may have any number of sites. */
static GArray *list_calls(TcBinary *binary, TcMachineFunction *routine)
{
    GArray *calls = g_array_new(FALSE, FALSE, sizeof(Call));
    tc_machine_function_analyze(binary, routine);
    for (guint i = 1; i < routine->instances->len; i++) {
        TcInstance *inlined = routine->instances->pdata[i];
        const Call call = {tc_instance_call(inlined), inlined, NULL};
        g_array_append_val(calls, call);
    }
    for (guint i = 0; i < routine->instructions->len; i++) {
        const TcInstruction *at = &g_array_index(routine->instructions, TcInstruction, i);
        if (!is_call(routine, at))
            continue;
        TcInstance *caller = tc_instance_at(routine->instances->pdata[0], at->address);
        const Call call = {tc_instance_position(caller, routine->unit, at->address), NULL, at};
        g_array_append_val(calls, call);
    }
    g_array_sort(calls, compare_lines);
    return calls;
}

static guint first_call_from(const GArray *calls, guint line)
{
    guint low = 0, high = calls->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(calls, Call, middle).position.line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void add_callees(GHashTable *names, TcBinary *binary, TcMachineFunction *routine,
                        const Lines *lines)
{
    if (!routine->calls)
        routine->calls = list_calls(binary, routine);
    for (guint i = first_call_from(routine->calls, lines->first); i < routine->calls->len; i++) {
        const Call *call = &g_array_index(routine->calls, Call, i);
        if (call->position.line > lines->last)
            break;
        if (!is_in_file(lines, call->position))
            continue;
        if (call->inlined)
            add_name(names, tc_instance_name(call->inlined));
        else
            add_callee(names, binary, call->instruction);
    }
}

GStrv tc_binary_callees(TcBinary *binary, guint64 address, const char *file, guint first,
                        guint last)
{
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TcMachineFunction *routine = tc_machine_function_at(binary, address);
    if (routine && routine->unit && file)
        add_callees(names, binary, routine, &(Lines){routine->unit, file, first, last});

    GPtrArray *sorted = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, names);
    for (gpointer name; g_hash_table_iter_next(&each, &name, NULL);)
        g_ptr_array_add(sorted, g_strdup(name));
    tc_paths_sort(sorted);
    g_ptr_array_add(sorted, NULL);
    return (GStrv)g_ptr_array_free(sorted, FALSE);
}
