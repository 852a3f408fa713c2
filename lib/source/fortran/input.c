#include "lib/source/fortran/input.h"

#include <string.h>

/* These stop files that include themselves. Opening one is charged as a line would be. */
enum { DEEPEST_INCLUDE = 32, MOST_INCLUDED_BYTES = 64 << 20, BYTES_PER_INCLUDE = 256 };

void tcf_input_error(Input *input, TcExtent at, gboolean is_fatal, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    TcParseError error = {at.text ? g_intern_string(at.text->path) : input->unit->path,
                          g_intern_string(valid), tc_extent_first_line(at), is_fatal};
    g_array_append_val(input->unit->errors, error);
}

static const TcSourceText *open_in(Input *input, const char *directory, const char *name)
{
    g_autofree char *path = g_path_is_absolute(name) || !directory
                                ? g_strdup(name)
                                : g_build_filename(directory, name, NULL);
    const TcSourceText *text = tc_source_texts_get(input->texts, path);
    if (text && !g_ptr_array_find(input->unit->texts, text, NULL))
        g_ptr_array_add(input->unit->texts, (gpointer)text);
    return text;
}

static const TcSourceText *open_beside(Input *input, const char *path, const char *name)
{
    g_autofree char *directory = g_path_get_dirname(path);
    return open_in(input, directory, name);
}

/* The preprocessor looks beside the including file first, and INCLUDE beside the compiled one. */
static const TcSourceText *search(Input *input, const char *name, TcExtent at)
{
    gboolean is_directive = at.text->bytes[at.start] == '#';
    const TcSourceText *text = is_directive ? open_beside(input, at.text->path, name) : NULL;
    if (!text)
        text = open_beside(input, input->compilation->path, name);
    for (guint i = 0; !text && i < input->directories->len; i++)
        text = open_in(input, input->directories->pdata[i], name);
    if (!text)
        text = open_beside(input, at.text->path, name);
    return text ? text : open_in(input, input->compilation->directory, name);
}

const TcSourceText *tcf_input_include(Input *input, const char *name, TcExtent at, guint depth)
{
    if (input->included_bytes > MOST_INCLUDED_BYTES)
        return NULL;
    const TcSourceText *text = search(input, name, at);
    if (!text && g_str_equal(name, "omp_lib.h")) {
        input->includes_openmp = TRUE;
    } else if (!text) {
        input->lacks_file = TRUE;
        tcf_input_error(input, at, TRUE, "cannot find the included file '%s'", name);
    } else {
        input->included_bytes += depth > DEEPEST_INCLUDE ? MOST_INCLUDED_BYTES : text->length;
        input->included_bytes += BYTES_PER_INCLUDE;
        if (input->included_bytes <= MOST_INCLUDED_BYTES)
            return text;
        tcf_input_error(input, at, TRUE, "too much is included, at '%s'", name);
    }
    return NULL;
}

static char *included_name(const TcFortranStatement *statement)
{
    const guint quote = strlen("include");
    if (statement->kind != TC_FORTRAN_CODE || statement->is_malformed ||
        !g_str_has_prefix(statement->text, "include") || statement->length < quote + 2 ||
        !strchr("'\"", statement->text[quote]) || statement->after[quote] != statement->length)
        return NULL;
    return g_strndup(statement->text + quote + 1, statement->length - quote - 2);
}

/* Takes `statements`. */
static void add_statements(Input *input, GPtrArray *statements, guint depth)
{
    for (guint i = 0; i < statements->len; i++) {
        TcFortranStatement *statement = g_steal_pointer(&statements->pdata[i]);
        g_autofree char *name = included_name(statement);
        if (name) {
            const TcSourceText *text = tcf_input_include(input, name, statement->extent, depth);
            if (text)
                add_statements(input, tc_fortran_read(text, input->form), depth + 1);
            statement->kind = TC_FORTRAN_BOUNDARY;
        }
        g_ptr_array_add(input->statements, statement);
    }
    g_ptr_array_set_free_func(statements, NULL);
    g_ptr_array_unref(statements);
}

Input *tcf_input_read(const TcCompilation *compilation, TcSourceTexts *texts, TcUnit *unit)
{
    Input *input = g_new(Input, 1);
    *input = (Input){.compilation = compilation,
                     .texts = texts,
                     .unit = unit,
                     .directories = g_ptr_array_new_with_free_func(g_free),
                     .definitions = g_ptr_array_new_with_free_func(g_free),
                     .statements = g_ptr_array_new_with_free_func(tc_fortran_statement_free)};
    tcf_read_flags(input);
    const TcSourceText *text = open_in(input, NULL, compilation->path);
    if (!text)
        tcf_input_error(input, (TcExtent){0}, TRUE, "cannot read the file");
    else if (input->is_preprocessed)
        add_statements(input, tcf_preprocess(input, text), 0);
    else
        add_statements(input, tc_fortran_read(text, input->form), 0);
    return input;
}

void tcf_input_free(gpointer data)
{
    Input *input = data;
    g_ptr_array_unref(input->directories);
    g_ptr_array_unref(input->definitions);
    g_ptr_array_unref(input->statements);
    g_free(input);
}
