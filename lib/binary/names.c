#include "lib/binary/names.h"

#include "lib/binary/units.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ORIGIN_CHAIN = 8 };

/* From the C++ runtime, whose header is not C. */
char *demangle(const char *symbol, char *buffer, size_t *size,
               int *status) __asm__("__cxa_demangle");

static gboolean is_mangled(const char *symbol)
{
    return symbol && g_str_has_prefix(symbol, "_Z");
}

static void cut_suffix(char *symbol)
{
    static const char *const suffixes[] = {
        ".cold",       ".part.",   ".isra.",    ".constprop.",   ".lto_priv", ".llvm.",
        ".localalias", ".__uniq.", "._omp_fn.", ".specialized.", NULL};
    for (char *at = symbol + 1; *symbol && (at = strpbrk(at, ".@")); at++) {
        gboolean cut = *at == '@' || is_mangled(symbol) || g_ascii_isdigit(at[1]);
        for (const char *const *suffix = suffixes; *suffix; suffix++)
            cut |= g_str_has_prefix(at, *suffix);
        if (cut) {
            *at = '\0';
            return;
        }
    }
}

static void cut_parameters(char *name)
{
    char *close = strrchr(name, ')');
    if (!close || strchr(close, ':'))
        return;
    int depth = 0;
    for (char *at = close; at > name; at--) {
        depth += (*at == ')') - (*at == '(');
        if (!depth) {
            *at = '\0';
            return;
        }
    }
}

/* Only a template's name has one. */
static const char *skip_return_type(const char *name)
{
    const char *start = name;
    int depth = 0;
    if (!g_str_has_suffix(name, ">"))
        return name;
    for (const char *at = name; *at; at++) {
        if (!depth && g_str_has_prefix(at, "operator"))
            break;
        depth += (strchr("<({[", *at) != NULL) - (strchr(">)}]", *at) != NULL);
        if (!depth && *at == ' ' && !g_str_has_prefix(at, " const::"))
            start = at + 1;
    }
    return start;
}

char *tc_name_from_symbol(const char *symbol)
{
    static const char module_mark[] = "_MOD_";
    g_autofree char *plain = g_utf8_make_valid(symbol, (gssize)strcspn(symbol, "@"));
    cut_suffix(plain);

    int status;
    char *demangled = is_mangled(plain) ? demangle(plain, NULL, NULL, &status) : NULL;
    if (demangled) {
        cut_parameters(demangled);
        char *name = g_utf8_make_valid(skip_return_type(demangled), -1);
        free(demangled);
        return name;
    }
    const char *mark = g_str_has_prefix(plain, "__") ? strstr(plain + 2, module_mark) : NULL;
    if (mark)
        return g_strdup_printf("%.*s::%s", (int)(mark - plain - 2), plain + 2,
                               mark + strlen(module_mark));
    return g_steal_pointer(&plain);
}

static gboolean is_fortran(Dwarf_Die *unit)
{
    const int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

/* Entries have no link to their parent, but lie between it and its next sibling. */
static const char *fortran_module(Dwarf_Die *function)
{
    Dwarf_Die origin = *function, unit, child;
    Dwarf_Attribute link;
    for (int i = 0; i < LONGEST_ORIGIN_CHAIN; i++)
        if (!dwarf_formref_die(dwarf_attr(&origin, DW_AT_abstract_origin, &link), &origin))
            break;
    if (!dwarf_diecu(&origin, &unit, NULL, NULL) || !is_fortran(&unit) ||
        dwarf_child(&unit, &child) != 0)
        return NULL;
    const char *module = NULL;
    do {
        if (dwarf_dieoffset(&child) > dwarf_dieoffset(&origin))
            break;
        module = dwarf_tag(&child) == DW_TAG_module ? dwarf_diename(&child) : NULL;
    } while (dwarf_siblingof(&child, &child) == 0);
    return module;
}

char *tc_name_from_die(Dwarf_Die *function, const char *symbol)
{
    const char *linkage = tc_die_string(function, DW_AT_linkage_name);
    const char *name = tc_die_string(function, DW_AT_name);
    if (!linkage)
        linkage = tc_die_string(function, DW_AT_MIPS_linkage_name);
    if (is_mangled(linkage))
        return tc_name_from_symbol(linkage);
    if (is_mangled(symbol) || !name)
        return symbol ? tc_name_from_symbol(symbol) : NULL;
    const char *module = fortran_module(function);
    g_autofree char *whole = module ? g_strconcat(module, "::", name, NULL) : g_strdup(name);
    return tc_name_from_symbol(whole);
}
