#include "lib/binary/compilations.h"

#include "lib/binary/function.h"
#include "lib/source/includes.h"
#include "lib/source/path.h"

#include <dwarf.h>
#include <stdlib.h>
#include <string.h>

const char *tc_unit_compiled_file(TcDwarfUnit *unit)
{
    Dwarf_Die contents = tc_unit_contents(unit);
    const char *name = dwarf_diename(&contents);
    if (!name || !tc_unit_is_users(unit))
        return NULL;
    g_autofree char *path = tc_unit_path(unit, name), *real = realpath(path, NULL);
    return g_intern_string(real ? real : path);
}

/* False for any other language. */
static gboolean find_dialect(TcDwarfUnit *unit, const char *path, TcDialect *dialect)
{
    Dwarf_Die contents = tc_unit_contents(unit);
    const char *producer = tc_die_string(&contents, DW_AT_producer);
    const int language = dwarf_srclang(&contents);
    enum { LANG_CXX_17 = 0x2a, LANG_CXX_20 = 0x2b, LANG_C17 = 0x2c }; /* newer than libdw 0.188 */
    if (tc_die_is_fortran(&contents))
        *dialect = tc_unit_language(unit, path) == TC_LANGUAGE_FIXED_FORTRAN &&
                           !(producer && strstr(producer, " -ffree-form"))
                       ? TC_DIALECT_FIXED
                       : TC_DIALECT_FREE;
    else if (language == DW_LANG_C || language == DW_LANG_C89 || language == DW_LANG_C99 ||
             language == DW_LANG_C11 || language == LANG_C17)
        *dialect = TC_DIALECT_C;
    else if (language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
             language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14 ||
             language == LANG_CXX_17 || language == LANG_CXX_20)
        *dialect = TC_DIALECT_CXX;
    else
        return FALSE;
    return TRUE;
}

/* gcc's producer is "GNU C++17 12.2.0 -g -O2". clang's has switches with -grecord-command-line. */
static void add_switches(GPtrArray *flags, const char *producer)
{
    const char *standard = g_str_has_prefix(producer, "GNU C") ? producer + strlen("GNU C") : "";
    const int length = (int)strcspn(standard, " ");
    if (length && !g_str_has_prefix(standard, "++ ")) {
        g_autofree char *lower = g_ascii_strdown(standard, length);
        g_ptr_array_add(flags, g_strconcat("-std=gnu", lower, NULL));
    }
    const char *switches = strstr(producer, " -");
    g_auto(GStrv) words = g_strsplit(switches ? switches + 1 : "", " ", -1);
    for (char **word = words; *word; word++) {
        if (g_str_equal(*word, "-o") && word[1])
            word++;
        else if (**word)
            g_ptr_array_add(flags, g_strdup(*word));
    }
}

typedef struct {
    Dwarf *dwarf;
    GPtrArray *flags;
    guint depth; /* of included files */
    gboolean is_imported;
} MacroSearch;

/* The command line's macros come outside any file, and so do the compiler's own. */
static int add_macro(Dwarf_Macro *macro, void *data)
{
    MacroSearch *search = data;
    unsigned opcode;
    Dwarf_Word offset;
    const char *text = NULL;
    if (dwarf_macro_opcode(macro, &opcode) != 0)
        return DWARF_CB_ABORT;
    search->depth += (opcode == DW_MACRO_start_file) - (opcode == DW_MACRO_end_file);
    if (search->depth)
        return DWARF_CB_OK;
    if (opcode == DW_MACRO_import && !search->is_imported &&
        dwarf_macro_param1(macro, &offset) == 0)
        dwarf_getmacros_off(search->dwarf, offset, add_macro,
                            &(MacroSearch){search->dwarf, search->flags, 0, TRUE},
                            DWARF_GETMACROS_START);
    const gboolean defines = opcode == DW_MACRO_define || opcode == DW_MACRO_define_strp ||
                             opcode == DW_MACRO_define_strx;
    const gboolean removes =
        opcode == DW_MACRO_undef || opcode == DW_MACRO_undef_strp || opcode == DW_MACRO_undef_strx;
    if ((!defines && !removes) || dwarf_macro_param2(macro, NULL, &text) != 0 || !text ||
        g_str_has_prefix(text, "__"))
        return DWARF_CB_OK;
    const int name = (int)strcspn(text, " ");
    g_ptr_array_add(search->flags, removes ? g_strconcat("-U", text, NULL)
                                           : g_strdup_printf("-D%.*s=%s", name, text,
                                                             text + name + (text[name] != '\0')));
    return DWARF_CB_OK;
}

static void add_named_files(TcDwarfUnit *unit, GPtrArray *paths)
{
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(&unit->root, &files, &count) != 0)
        return;
    for (size_t i = 0; i < count; i++) {
        const char *file = dwarf_filesrc(files, i, NULL, NULL);
        char *path = file ? tc_unit_path(unit, file) : NULL;
        if (path && tc_path_is_in_place(path))
            g_ptr_array_add(paths, path);
        else
            g_free(path);
    }
}

typedef struct {
    GPtrArray *flags;
    GPtrArray *named;        /* the files in the unit's line table */
    GHashTable *users_files; /* those of all units that are the user's */
    GPtrArray *guesses;      /* directories */
} HeaderSearch;

static gboolean holds(const char *directory, const char *name)
{
    g_autofree char *path = g_build_filename(directory, name, NULL);
    return tc_path_is_in_place(path);
}

static char *add_directory(HeaderSearch *search, char *directory)
{
    /* A library that is installed with the system stays a library. */
    const gboolean is_systems =
        (g_str_has_prefix(directory, "/usr/include/") || g_str_has_prefix(directory, "/usr/lib"));
    g_ptr_array_add(search->flags, g_strconcat(is_systems ? "-isystem" : "-I", directory, NULL));
    return directory;
}

/* clang has the compiler's and the C library's own directories, in the order that they need. */
static gboolean is_searched_anyway(const char *directory)
{
    return g_str_equal(directory, "/usr/include") || g_str_equal(directory, "/usr/local/include") ||
           g_str_has_suffix(directory, "-linux-gnu") || strstr(directory, "/c++/") ||
           strstr(directory, "/lib/gcc") || strstr(directory, "/clang/") ||
           strstr(directory, "/sysroot/") ||
           (g_str_has_prefix(directory, "/usr/include/") &&
            (strstr(directory, "/bits") || strstr(directory, "/sys") ||
             strstr(directory, "/linux") || strstr(directory, "/asm")));
}

/* The line table names only headers that declare something that is used. Others are sought near
 * the files that it does name. */
static char *seek_header(const char *name, gboolean is_quoted, gpointer data)
{
    HeaderSearch *search = data;
    g_autofree char *ending = g_strconcat("/", name, NULL);
    const gboolean is_standard = !is_quoted && (holds("/usr/include", name) || !strchr(name, '.'));
    for (guint i = 0; i < search->named->len; i++) {
        const char *path = search->named->pdata[i];
        if (!g_str_has_suffix(path, ending))
            continue;
        g_autofree char *directory = g_strndup(path, strlen(path) - strlen(ending));
        if (is_searched_anyway(directory))
            return NULL;
        if (!is_standard || g_hash_table_contains(search->users_files, path))
            return add_directory(search, g_steal_pointer(&directory));
    }
    for (guint i = 0; !is_standard && i < search->guesses->len; i++)
        if (holds(search->guesses->pdata[i], name))
            return add_directory(search, g_strdup(search->guesses->pdata[i]));
    return NULL;
}

static void add_guesses(GPtrArray *guesses, GHashTable *seen, const char *directory)
{
    static const char *const around[] = {".", "include", "..", "../include"};
    for (gsize i = 0; i < G_N_ELEMENTS(around); i++) {
        const char *guess;
        g_autofree char *path = g_canonicalize_filename(around[i], directory);
        if (g_hash_table_add(seen, (gpointer)(guess = g_intern_string(path))))
            g_ptr_array_add(guesses, (gpointer)guess);
    }
}

static void add_include_directories(TcDwarfUnit *unit, const TcCompilation *compilation,
                                    HeaderSearch *search, const GPtrArray *homes,
                                    TcSourceTexts *texts)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free),
                         guesses = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL), added = g_hash_table_new(NULL, NULL);
    add_named_files(unit, named);
    g_autofree char *home = g_path_get_dirname(compilation->path);
    add_guesses(guesses, seen, home);
    add_guesses(guesses, seen, compilation->directory);
    for (guint i = 0; i < named->len; i++) {
        g_autofree char *directory = g_path_get_dirname(named->pdata[i]);
        if (!g_hash_table_contains(search->users_files, named->pdata[i]) &&
            !tc_path_is_annotation_interface(named->pdata[i]))
            continue;
        add_guesses(guesses, seen, directory);
        if (tc_dialect_is_fortran(compilation->dialect) && !g_str_equal(directory, home) &&
            g_hash_table_add(added, (gpointer)g_intern_string(directory)))
            g_ptr_array_add(search->flags, g_strconcat("-I", directory, NULL));
    }
    for (guint i = 0; i < homes->len; i++)
        if (g_hash_table_add(seen, homes->pdata[i]))
            g_ptr_array_add(guesses, homes->pdata[i]);
    search->named = named;
    search->guesses = guesses;
    g_ptr_array_unref(tc_compilation_texts(compilation, texts, seek_header, search));
}

static void set_flags(TcCompilation *compilation, const GPtrArray *flags)
{
    g_strfreev(compilation->flags);
    compilation->flags = g_new0(char *, flags->len + 1);
    for (guint i = 0; i < flags->len; i++)
        compilation->flags[i] = g_strdup(flags->pdata[i]);
}

GPtrArray *tc_binary_compilations(TcBinary *binary)
{
    GPtrArray *compilations = g_ptr_array_new_with_free_func((GDestroyNotify)tc_compilation_free);
    g_autoptr(TcSourceTexts) texts = tc_source_texts_new();
    g_autoptr(GPtrArray) files = tc_binary_source_files(binary), homes = g_ptr_array_new();
    g_autoptr(GHashTable) users_files = g_hash_table_new(g_str_hash, g_str_equal),
                          seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < files->len; i++) {
        g_autofree char *home = g_path_get_dirname(files->pdata[i]);
        g_hash_table_add(users_files, files->pdata[i]);
        if (g_path_is_absolute(home))
            add_guesses(homes, seen, home);
    }
    for (guint i = 0; i < binary->units->all->len; i++) {
        TcDwarfUnit *unit = binary->units->all->pdata[i];
        const char *path = tc_unit_compiled_file(unit);
        TcDialect dialect;
        if (!path || !find_dialect(unit, path, &dialect))
            continue;
        Dwarf_Die contents = tc_unit_contents(unit);
        const char *producer = tc_die_string(&contents, DW_AT_producer),
                   *compiled_in = tc_die_string(&unit->root, DW_AT_comp_dir);
        g_autofree char *home = g_path_get_dirname(path);
        g_autofree char *real =
            compiled_in && g_path_is_absolute(compiled_in) ? realpath(compiled_in, NULL) : NULL;
        g_autofree char *directory = g_canonicalize_filename(real ? real : home, NULL);
        TcCompilation *compilation = tc_compilation_new(path, directory, NULL, dialect, producer);
        g_autoptr(GPtrArray) flags = g_ptr_array_new_with_free_func(g_free);
        if (producer)
            add_switches(flags, producer);
        dwarf_getmacros(&unit->root, add_macro,
                        &(MacroSearch){.dwarf = binary->units->dwarf, .flags = flags},
                        DWARF_GETMACROS_START);
        set_flags(compilation, flags);
        add_include_directories(unit, compilation,
                                &(HeaderSearch){.flags = flags, .users_files = users_files}, homes,
                                texts);
        set_flags(compilation, flags);
        g_ptr_array_add(compilations, compilation);
    }
    return compilations;
}

/* Every name counts, since a constructor has several for one address. */
static void index_definitions(TcBinary *binary, Elf *elf)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++) {
            const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
            if (!name || GELF_ST_TYPE(symbol.st_info) != STT_FUNC || symbol.st_shndx == SHN_UNDEF)
                continue;
            /* gcc names a copy that it has specialised "solve.constprop.0". */
            g_autofree char *plain = g_strndup(name, strcspn(name, "."));
            if (GELF_ST_BIND(symbol.st_info) != STB_LOCAL ||
                !g_hash_table_contains(binary->definitions, plain))
                g_hash_table_insert(binary->definitions, g_steal_pointer(&plain),
                                    GSIZE_TO_POINTER(symbol.st_value));
        }
    }
}

const char *tc_binary_defining_file(TcBinary *binary, const char *symbol)
{
    if (!binary->definitions) {
        binary->definitions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        index_definitions(binary, (binary->debug_file ? binary->debug_file : binary->file)->elf);
    }
    return tc_binary_compilation_at(
        binary, GPOINTER_TO_SIZE(g_hash_table_lookup(binary->definitions, symbol)));
}

const char *tc_binary_compilation_at(TcBinary *binary, guint64 address)
{
    TcDwarfUnit *unit = address ? tc_units_find(binary->units, address) : NULL;
    Dwarf_Die *function =
        unit && tc_unit_is_link_step(unit) ? tc_units_function(binary->units, unit, address) : NULL;
    if (function)
        unit = tc_units_origin(binary->units, function);
    return unit ? tc_unit_compiled_file(unit) : NULL;
}
