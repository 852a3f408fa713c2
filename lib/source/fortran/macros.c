#include "lib/source/fortran/macros.h"

#include <string.h>

enum { DEEPEST_EXPANSION = 64, MOST_BYTES_PER_LINE = 1 << 18 };

typedef struct {
    GStrv parameters; /* NULL unless it is like a function */
    char *body;
} Macro;

typedef struct {
    GHashTable *macros;
    const TcFortranLine *line;
    gboolean is_condition, has_failed;
    GString *text;
    GArray *origins;
    TcFortranOrigin use; /* of the outermost macro */
    gsize spent;
} Expansion;

static void free_macro(gpointer data)
{
    Macro *macro = data;
    g_strfreev(macro->parameters);
    g_free(macro->body);
    g_free(macro);
}

GHashTable *tcf_macros_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_macro);
}

static gsize word_length(const char *text)
{
    gsize length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_')
        length++;
    return length;
}

/* Of a word, a string or any other character. */
static gsize token_length(const char *text)
{
    if (*text != '\'' && *text != '"')
        return MAX(word_length(text), 1);
    const char *end = strchr(text + 1, *text);
    return end ? (gsize)(end + 1 - text) : strlen(text);
}

static const char *skip_blanks(const char *text)
{
    return text + strspn(text, " \t");
}

gboolean tcf_macros_define(GHashTable *macros, const char *definition)
{
    gsize length = word_length(definition);
    const char *body = definition + length, *close = strchr(body, ')');
    if (!length || (*body == '(' && !close))
        return FALSE;
    Macro *macro = g_new0(Macro, 1);
    if (*body == '(') {
        g_autofree char *list = g_strndup(body + 1, close - body - 1);
        macro->parameters = g_strsplit(g_strstrip(list), ",", -1);
        for (GStrv parameter = macro->parameters; *parameter; parameter++)
            g_strstrip(*parameter);
        body = close + 1;
    }
    macro->body = g_strstrip(g_strdup(body));
    g_hash_table_insert(macros, g_strndup(definition, length), macro);
    return TRUE;
}

/* From the opening bracket. Gives what follows the closing one, or NULL. */
static const char *read_arguments(const char *at, GPtrArray *arguments)
{
    const char *start = ++at;
    for (guint depth = 0; *at; at += token_length(at)) {
        if (!depth && (*at == ',' || *at == ')')) {
            g_ptr_array_add(arguments, g_strndup(start, at - start));
            start = at + 1;
            if (*at == ')')
                return start;
        }
        depth += (*at == '(') - (*at == ')');
    }
    return NULL;
}

/* Parameters are replaced inside strings too, and an empty comment joins its neighbours. */
static char *substitute(const Macro *macro, const GPtrArray *arguments)
{
    guint count = macro->parameters ? g_strv_length(macro->parameters) : 0;
    GString *result = g_string_new(NULL);
    for (const char *at = macro->body; *at && result->len <= MOST_BYTES_PER_LINE;) {
        gsize length = MAX(word_length(at), 1);
        guint i = 0;
        while (i < count && (strlen(macro->parameters[i]) != length ||
                             strncmp(macro->parameters[i], at, length) != 0))
            i++;
        if (!strncmp(at, "/**/", 4))
            length = 4;
        else if (i < count)
            g_string_append(result, arguments->pdata[i]);
        else
            g_string_append_len(result, at, length);
        at += length;
    }
    return g_string_free(result, FALSE);
}

static void emit(Expansion *expansion, const char *text, gsize length, int column)
{
    g_string_append_len(expansion->text, text, length);
    for (guint i = 0; i < length; i++) {
        guint start = expansion->line->extent.start + column + i;
        TcFortranOrigin origin =
            column < 0 ? expansion->use : (TcFortranOrigin){start, start + 1, FALSE};
        g_array_append_val(expansion->origins, origin);
    }
}

static const char *replace_defined(Expansion *expansion, const char *at)
{
    at = skip_blanks(at);
    gboolean is_bracketed = *at == '(';
    at = skip_blanks(at + is_bracketed);
    g_autofree char *name = g_strndup(at, word_length(at));
    emit(expansion, g_hash_table_contains(expansion->macros, name) ? " 1 " : " 0 ", 3, -1);
    at = skip_blanks(at + strlen(name));
    return at + (is_bracketed && *at == ')');
}

/* NULL if the word is no macro's use. Otherwise moves `end` past its arguments. */
static char *replacement(Expansion *expansion, const char *word, const char **end)
{
    if (g_str_equal(word, "__LINE__"))
        return g_strdup_printf("%u", tc_extent_first_line(expansion->line->extent));
    if (g_str_equal(word, "__FILE__"))
        return g_strdup_printf("\"%s\"", expansion->line->extent.text->path);
    const Macro *macro = g_hash_table_lookup(expansion->macros, word);
    if (!macro || (macro->parameters && *skip_blanks(*end) != '(') ||
        (!macro->parameters && g_str_equal(macro->body, word)))
        return NULL;
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    if (macro->parameters) {
        const char *after = read_arguments(skip_blanks(*end), arguments);
        if (!after || arguments->len != MAX(g_strv_length(macro->parameters), 1)) {
            expansion->has_failed = TRUE;
            return NULL;
        }
        *end = after;
    }
    return substitute(macro, arguments);
}

static void expand(Expansion *expansion, const char *text, guint depth)
{
    for (const char *at = text, *end; *at; at = end) {
        end = at + token_length(at);
        g_autofree char *word = word_length(at) ? g_strndup(at, end - at) : NULL;
        if (expansion->is_condition && !g_strcmp0(word, "defined")) {
            end = replace_defined(expansion, end);
            continue;
        }
        g_autofree char *body =
            word && !expansion->has_failed ? replacement(expansion, word, &end) : NULL;
        if (!body) {
            emit(expansion, at, end - at, depth ? -1 : (int)(at - text));
            continue;
        }
        guint start = expansion->line->extent.start;
        if (!depth)
            expansion->use = (TcFortranOrigin){start + (at - text), start + (end - text), TRUE};
        expansion->spent += strlen(body) + 1;
        if (depth > DEEPEST_EXPANSION || expansion->spent > MOST_BYTES_PER_LINE)
            expansion->has_failed = TRUE;
        else
            expand(expansion, body, depth + 1);
    }
}

gboolean tcf_macros_expand(GHashTable *macros, const TcFortranLine *line, gboolean is_condition,
                           GString *text, GArray *origins)
{
    Expansion expansion = {.macros = macros,
                           .line = line,
                           .is_condition = is_condition,
                           .text = text,
                           .origins = origins};
    g_autofree char *characters = g_strndup(line->characters, line->length);
    expand(&expansion, characters, 0);
    return !expansion.has_failed;
}
