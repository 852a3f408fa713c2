/* Finds the calls of libadvisor's routines in machine code. Fortran has no way to leave notes. */
#include "lib/binary/internal.h"

#include "lib/binary/aarch64.h"
#include "lib/binary/ranges.h"
#include "lib/binary/x86_arguments.h"
#include "lib/source/kind.h"
#include "lib/source/literal.h"

#include <string.h>

typedef struct {
    TcBinary *binary;
    GArray *routines; /* ranges of one byte, at each routine's entry; the values are TcKind */
    GPtrArray *annotations;
} Search;

static const TcKind *kind_of_routine(const char *symbol)
{
    static const char prefix[] = "annotate_";
    if (!g_str_has_prefix(symbol, prefix))
        return NULL;
    const char *name = symbol + strlen(prefix);
    gsize length = strcspn(name, "."); /* -flto adds suffixes such as .lto_priv.0 */
    for (int underscores = 0; underscores < 2 && length && name[length - 1] == '_'; underscores++)
        length--;
    return tc_kind_by_name(name, length);
}

static GArray *find_routines(const GArray *functions)
{
    GArray *routines = tc_ranges_new();
    for (guint i = 0; i < functions->len; i++) {
        const TcRange *function = &g_array_index(functions, TcRange, i);
        const TcKind *kind = kind_of_routine(function->value);
        if (kind)
            tc_ranges_add(routines, function->low, function->low + 1, (gpointer)kind);
    }
    tc_ranges_seal(routines);
    return routines;
}

static const TcKind *kind_at(const Search *search, guint64 address)
{
    const TcRange *routine = tc_ranges_find(search->routines, address);
    return routine ? routine->value : NULL;
}

static void add_call(const Search *search, const TcKind *kind, const char *name, guint64 returns_to)
{
    TcDwarfUnit *unit = tc_units_find(search->binary->units, returns_to - 1);
    guint line = 0;
    g_autofree char *file = unit ? tc_unit_line(unit, returns_to - 1, &line) : NULL;
    TcAnnotation *annotation = tc_annotation_new(kind->name, kind->named ? name : "", file, line);
    annotation->address = returns_to;
    g_ptr_array_add(search->annotations, annotation);
}

static void search_aarch64(const Search *search, const guint8 *code, gsize size, guint64 address)
{
    g_autoptr(GArray) instructions = g_array_new(FALSE, FALSE, sizeof(TcInstruction));
    tc_aarch64_decode(instructions, code, size, address);
    for (guint i = 0; i < instructions->len; i++) {
        const TcInstruction *call = &g_array_index(instructions, TcInstruction, i);
        const TcKind *kind = kind_at(search, call->target);
        if (kind)
            add_call(search, kind, NULL, call->address + call->size);
    }
}

/* Whether the bytes before `operand` could be a call, a jump or a conditional jump to a 32-bit
 * displacement. */
static gboolean follows_x86_branch(const guint8 *code, gsize operand)
{
    enum { CALL = 0xe8, JUMP = 0xe9, ESCAPE = 0x0f, JUMP_IF = 0x80, CONDITION_BITS = 0x0f };
    const guint8 opcode = code[operand - 1];
    return opcode == CALL || opcode == JUMP ||
           ((opcode & ~CONDITION_BITS) == JUMP_IF && operand >= 2 && code[operand - 2] == ESCAPE);
}

static char *name_passed_by(const Search *search, const TcX86Call *call)
{
    if (!call->constant)
        return NULL;
    const guint32 length = (guint32)call->rsi;
    const guint8 *text = tc_elf_file_constant_bytes(search->binary->file, call->rdi, length);
    return text ? tc_fortran_name((const char *)text, length) : NULL;
}

/* Matching bytes is far quicker than disassembling, and rules out nearly every function. */
static void search_x86(const Search *search, const guint8 *code, gsize size, guint64 address)
{
    g_autoptr(GArray) calls = g_array_new(FALSE, FALSE, sizeof(TcX86Call));
    g_autoptr(GPtrArray) kinds = g_ptr_array_new();
    gint32 displacement;
    for (gsize at = 1; at + sizeof displacement <= size; at++) {
        if (!follows_x86_branch(code, at))
            continue;
        memcpy(&displacement, code + at, sizeof displacement);
        TcX86Call call = {.returns_to = address + at + sizeof displacement};
        const TcKind *kind = kind_at(search, call.returns_to + (guint64)(gint64)displacement);
        if (kind) {
            g_array_append_val(calls, call);
            g_ptr_array_add(kinds, (gpointer)kind);
        }
    }
    if (!calls->len)
        return;

    tc_x86_find_arguments(code, size, address, &g_array_index(calls, TcX86Call, 0), calls->len);
    for (guint i = 0; i < calls->len; i++) {
        const TcX86Call *call = &g_array_index(calls, TcX86Call, i);
        g_autofree char *name = name_passed_by(search, call);
        if (!call->refuted)
            add_call(search, kinds->pdata[i], name, call->returns_to);
    }
}

void tc_fortran_calls_add(TcBinary *binary, GPtrArray *annotations)
{
    g_autoptr(GArray) routines = find_routines(binary->functions);
    const Search search = {binary, routines, annotations};
    guint64 searched_until = 0;

    for (guint i = 0; routines->len && i < binary->functions->len; i++) {
        const TcRange *function = &g_array_index(binary->functions, TcRange, i);
        /* Aliases name the same code again. */
        if (function->low < searched_until || kind_of_routine(function->value))
            continue;
        const guint64 size = function->high - function->low;
        const guint8 *code = tc_elf_file_constant_bytes(binary->file, function->low, size);
        if (!code)
            continue;
        searched_until = function->high;
        if (binary->file->header.e_machine == EM_X86_64)
            search_x86(&search, code, size, function->low);
        else if (binary->file->header.e_machine == EM_AARCH64)
            search_aarch64(&search, code, size, function->low);
    }
}
