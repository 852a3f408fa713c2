/* Follows the preprocessor's directives, and hands the lines that remain to a reader. */
#include "lib/source/fortran/input.h"
#include "lib/source/fortran/macros.h"

#include <string.h>

typedef struct {
    gboolean is_active, is_settled; /* the second: no later branch can be taken */
    guint branch;
} Conditional;

typedef struct {
    Input *input;
    TcFortranReader *reader;
    GHashTable *macros;
    GArray *conditionals; /* the first stands for the level outside them all */
    guint branches, depth;
    gboolean is_in_comment;
} Preprocessor;

static void read_file(Preprocessor *preprocessor, const TcSourceText *text);

static Conditional *innermost(const Preprocessor *preprocessor)
{
    GArray *conditionals = preprocessor->conditionals;
    return &g_array_index(conditionals, Conditional, conditionals->len - 1);
}

/* Blanks out C's comments, so that columns stay. Empty ones, which join words, stay in a #define.
 */
static void blank_comments(Preprocessor *preprocessor, GString *line)
{
    char quote = 0;
    for (char *at = line->str; *at; at++) {
        if (preprocessor->is_in_comment) {
            preprocessor->is_in_comment = at[0] != '*' || at[1] != '/';
            if (!preprocessor->is_in_comment)
                *at++ = ' ';
            *at = ' ';
        } else if (quote) {
            quote = *at == quote ? 0 : quote;
        } else if (*at == '\'' || *at == '"') {
            quote = *at;
        } else if (!strncmp(at, "/**/", 4) && g_str_has_prefix(line->str, "#define")) {
            at += 3;
        } else if (at[0] == '/' && at[1] == '*') {
            preprocessor->is_in_comment = TRUE;
            *at++ = ' ';
            *at = ' ';
        }
    }
}

static char *expand_operand(Preprocessor *preprocessor, TcFortranLine line, const char *operand)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(TcFortranOrigin));
    line.characters = operand;
    line.length = strlen(operand);
    if (!tcf_macros_expand(preprocessor->macros, &line, TRUE, text, origins))
        g_string_truncate(text, 0);
    return g_string_free(text, FALSE);
}

static char *first_word(const char *text)
{
    gsize length = 0;
    while (tc_fortran_is_name_character(text[length]))
        length++;
    return g_strndup(text, length);
}

static gboolean holds(Preprocessor *preprocessor, const TcFortranLine *line, const char *keyword,
                      const char *operand)
{
    if (g_str_equal(keyword, "else"))
        return TRUE;
    if (g_str_has_suffix(keyword, "def")) {
        g_autofree char *name = first_word(operand);
        return g_hash_table_contains(preprocessor->macros, name) !=
               g_str_has_suffix(keyword, "ndef");
    }
    g_autofree char *expanded = expand_operand(preprocessor, *line, operand);
    gint64 value;
    if (!tcf_condition_value(expanded, &value))
        tcf_input_error(preprocessor->input, line->extent, TRUE, "cannot evaluate this #%s",
                        keyword);
    return value != 0;
}

static void add_boundary(Preprocessor *preprocessor, TcFortranLine line)
{
    line.branch = innermost(preprocessor)->branch;
    if (innermost(preprocessor)->is_active)
        tc_fortran_reader_add_boundary(preprocessor->reader, &line);
}

static void follow_conditional(Preprocessor *preprocessor, const TcFortranLine *line,
                               const char *keyword, const char *operand)
{
    GArray *conditionals = preprocessor->conditionals;
    if (keyword[0] == 'i') {
        Conditional opened = {.is_settled = !innermost(preprocessor)->is_active};
        g_array_append_val(conditionals, opened);
    } else if (conditionals->len == 1) {
        tcf_input_error(preprocessor->input, line->extent, TRUE, "#%s has no #if", keyword);
        return;
    } else if (g_str_equal(keyword, "endif")) {
        g_array_set_size(conditionals, conditionals->len - 1);
        add_boundary(preprocessor, *line);
        return;
    }
    Conditional *conditional = innermost(preprocessor);
    conditional->is_active =
        !conditional->is_settled && holds(preprocessor, line, keyword, operand);
    conditional->is_settled |= conditional->is_active;
    conditional->branch = ++preprocessor->branches;
}

static void include(Preprocessor *preprocessor, const TcFortranLine *line, const char *operand)
{
    g_autofree char *written =
        *operand == '<' ? g_strdup(operand) : expand_operand(preprocessor, *line, operand);
    char *name = written + (*written != 0);
    name[strcspn(name, "\">")] = 0;
    const TcSourceText *text =
        tcf_input_include(preprocessor->input, name, line->extent, preprocessor->depth);
    preprocessor->depth++;
    if (text)
        read_file(preprocessor, text);
    preprocessor->depth--;
    add_boundary(preprocessor, *line);
}

static void follow_directive(Preprocessor *preprocessor, const TcFortranLine *line, char *text)
{
    static const char *const conditionals[] = {"if",   "ifdef", "ifndef", "elif",
                                               "else", "endif", NULL};
    g_autofree char *keyword = first_word(g_strstrip(text));
    const char *operand = g_strchug(text + strlen(keyword));
    g_autofree char *name = first_word(operand);
    if (g_strv_contains(conditionals, keyword))
        follow_conditional(preprocessor, line, keyword, operand);
    else if (!innermost(preprocessor)->is_active)
        return;
    else if (g_str_equal(keyword, "include"))
        include(preprocessor, line, operand);
    else if (g_str_equal(keyword, "undef"))
        g_hash_table_remove(preprocessor->macros, name);
    else if (g_str_equal(keyword, "error") ||
             (g_str_equal(keyword, "define") && !tcf_macros_define(preprocessor->macros, operand)))
        tcf_input_error(preprocessor->input, line->extent, TRUE, "the preprocessor stops at #%s",
                        keyword);
}

static void add_code(Preprocessor *preprocessor, TcFortranLine line, const GString *characters)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) origins = g_array_new(FALSE, FALSE, sizeof(TcFortranOrigin));
    line.characters = characters->str;
    if (!tcf_macros_expand(preprocessor->macros, &line, FALSE, text, origins))
        tcf_input_error(preprocessor->input, line.extent, TRUE, "cannot expand a macro here");
    line.characters = text->str;
    line.length = text->len;
    line.origins = (TcFortranOrigin *)origins->data;
    line.branch = innermost(preprocessor)->branch;
    tc_fortran_reader_add(preprocessor->reader, &line);
}

static void skip_line(GArray *skipped, const TcSourceText *text, guint number)
{
    TcExtent line = {text, tc_source_text_line_start(text, number),
                     tc_source_text_line_start(text, number + 1)};
    TcExtent *last = skipped->len ? &g_array_index(skipped, TcExtent, skipped->len - 1) : NULL;
    if (last && last->text == text && last->end == line.start)
        last->end = line.end;
    else
        g_array_append_val(skipped, line);
}

static void read_file(Preprocessor *preprocessor, const TcSourceText *text)
{
    g_autoptr(GString) characters = g_string_new(NULL);
    for (guint number = 1; number <= text->line_starts->len; number++) {
        TcFortranLine line = tc_fortran_line(text, number);
        gboolean is_directive = line.characters[0] == '#' && !preprocessor->is_in_comment;
        gboolean was_active = innermost(preprocessor)->is_active;
        g_string_append_len(g_string_truncate(characters, 0), line.characters, line.length);
        while (is_directive && characters->str[characters->len - 1] == '\\') {
            TcFortranLine more = tc_fortran_line(text, ++number);
            g_string_truncate(characters, characters->len - 1);
            g_string_append_len(characters, more.characters, more.length);
            line.extent.end = more.extent.end;
        }
        blank_comments(preprocessor, characters);
        if (is_directive)
            follow_directive(preprocessor, &line, characters->str + 1);
        else if (was_active)
            add_code(preprocessor, line, characters);
        else
            skip_line(preprocessor->input->unit->skipped, text, number);
    }
}

static void predefine(const Input *input, GHashTable *macros)
{
    g_autofree char *version = g_strdup_printf("__GNUC__ %u", input->compiler_version);
    tcf_macros_define(macros, version);
    tcf_macros_define(macros, "__GFORTRAN__ 1");
    tcf_macros_define(macros, "_LANGUAGE_FORTRAN 1");
    if (input->form.reads_openmp_lines)
        tcf_macros_define(macros, "_OPENMP 201511");
    for (guint i = 0; i < input->definitions->len; i++) {
        const char *flag = input->definitions->pdata[i];
        g_autofree char *definition = g_strconcat(flag + 1, strchr(flag, '=') ? "" : "=1", NULL);
        *strchr(definition, '=') = ' ';
        if (flag[0] == 'U')
            g_hash_table_remove(macros, flag + 1);
        else
            tcf_macros_define(macros, definition);
    }
}

GPtrArray *tcf_preprocess(Input *input, const TcSourceText *text)
{
    g_autoptr(GHashTable) macros = tcf_macros_new();
    g_autoptr(GArray) conditionals = g_array_new(FALSE, FALSE, sizeof(Conditional));
    Conditional outside = {.is_active = TRUE};
    g_array_append_val(conditionals, outside);
    predefine(input, macros);
    Preprocessor preprocessor = {.input = input,
                                 .reader = tc_fortran_reader_new(input->form),
                                 .macros = macros,
                                 .conditionals = conditionals};
    read_file(&preprocessor, text);
    if (conditionals->len > 1 || preprocessor.is_in_comment)
        tcf_input_error(input, (TcExtent){text, text->length, text->length}, TRUE,
                        "an #if or a comment is not closed");
    return tc_fortran_reader_finish(preprocessor.reader);
}
