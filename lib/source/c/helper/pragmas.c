/* OpenMP directives that are written with _Pragma. libclang does not show what a macro expands to,
 * so they are sought in its use and in the definitions that this leads to. */
#include "lib/source/c/helper/lowering.h"

typedef struct {
    Lowering *lowering;
    GHashTable *definitions; /* TcExtent, by the interned name of each of the user's macros */
    gboolean any_has_pragma;
} Macros;

static gboolean has_pragma(TcExtent extent)
{
    return extent.text &&
           g_strstr_len(extent.text->bytes + extent.start, extent.end - extent.start, "_Pragma");
}

static void append_expansion(const Macros *macros, GString *text, TcExtent extent, GHashTable *seen)
{
    g_autofree char *own = tc_extent_copy_text(extent);
    g_string_append_printf(text, "%s ", own);
    g_autoptr(GPtrArray) words = words_in(extent);
    for (guint i = 0; i < words->len; i++) {
        const TcExtent *definition = g_hash_table_lookup(macros->definitions, words->pdata[i]);
        if (definition && g_hash_table_add(seen, words->pdata[i]))
            append_expansion(macros, text, *definition, seen);
    }
}

/* Those of the first directive, in which a macro's parameters stay as they are; or NULL. */
static const char *directive_words(const char *expansion)
{
    g_autoptr(GRegex) directive =
        g_regex_new("[\"(]\\s*omp\\s+((?:[^\"()]++|\\((?1)\\))*+)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(directive, expansion, 0, &match))
        return NULL;
    g_autofree char *words = g_match_info_fetch(match, 1);
    return g_intern_string(g_strstrip(g_strdelimit(words, "\\\r\n\t", ' ')));
}

static void note_use(const Macros *macros, CXCursor cursor, TcExtent use)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) expansion = g_string_new(NULL);
    if (g_str_equal(cursor_name(cursor), "_Pragma")) /* its extent leaves out its argument */
        use = with_arguments(use);
    append_expansion(macros, expansion, use, seen);
    const char *words = strstr(expansion->str, "_Pragma") ? directive_words(expansion->str) : NULL;
    if (words)
        add_directive(macros->lowering, cursor, (Mark){use.start, use.end, words});
}

static enum CXChildVisitResult visit(CXCursor cursor, G_GNUC_UNUSED CXCursor parent,
                                     CXClientData data)
{
    Macros *macros = data;
    if ((cursor.kind != CXCursor_MacroDefinition && cursor.kind != CXCursor_MacroExpansion) ||
        clang_Location_isInSystemHeader(clang_getCursorLocation(cursor)))
        return CXChildVisit_Continue;
    const TcExtent extent = cursor_extent(macros->lowering, cursor);
    if (cursor.kind == CXCursor_MacroDefinition) {
        macros->any_has_pragma |= has_pragma(extent);
        g_hash_table_insert(macros->definitions, (gpointer)cursor_name(cursor),
                            g_memdup2(&extent, sizeof extent));
    } else if (extent.text && (macros->any_has_pragma || has_pragma(extent))) {
        note_use(macros, cursor, extent);
    }
    return CXChildVisit_Continue;
}

void find_pragma_operators(Lowering *lowering)
{
    g_autoptr(GHashTable) definitions = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    clang_visitChildren(clang_getTranslationUnitCursor(lowering->parsed), visit,
                        &(Macros){.lowering = lowering, .definitions = definitions});
}
