#include "lib/source/fortran/reader.h"

#include <string.h>

enum { LABEL_COLUMNS = 5, MARGIN = 6, MOST_HOLLERITH_DIGITS = 4, WIDEST_PADDING = 132 };
enum { SEQUENCE_COLUMNS = 8 };

struct TcFortranReader {
    TcFortranForm form;
    GPtrArray *statements;
    const TcFortranLine *line;
    TcFortranLine boundary; /* held back until the statement before it is complete */

    /* The statement in progress. */
    TcFortranStatement next;
    GString *text;
    GArray *origins;
    char quote;
    guint hollerith_left;
    gboolean is_continued, is_escaped;
};

void tc_fortran_statement_free(gpointer data)
{
    TcFortranStatement *statement = data;
    g_free(statement->text);
    g_free(statement->origins);
    g_free(statement->after);
    g_free(statement);
}

TcExtent tc_fortran_statement_extent(const TcFortranStatement *statement, guint start, guint end)
{
    if (start >= statement->length)
        return (TcExtent){statement->extent.text, statement->extent.end, statement->extent.end};
    guint first = statement->origins[start].start;
    guint last = end > start ? statement->origins[MIN(end, statement->length) - 1].end : first;
    return (TcExtent){statement->extent.text, first, MAX(first, last)};
}

guint tc_fortran_statement_find(const TcFortranStatement *statement, guint start,
                                const char *wanted)
{
    guint at = start;
    while (at < statement->length && !strchr(wanted, statement->text[at]) &&
           !strchr(")]", statement->text[at]))
        at = statement->after[at];
    return at;
}

gboolean tc_fortran_statement_assigns(const TcFortranStatement *statement, guint start)
{
    const char *text = statement->text;
    guint at = start;
    if (statement->kind != TC_FORTRAN_CODE || !g_ascii_isalpha(text[at]))
        return FALSE;
    do {
        at += text[at] == '%';
        while (tc_fortran_is_name_character(text[at]))
            at++;
        while (text[at] == '(' || text[at] == '[')
            at = statement->after[at];
    } while (text[at] == '%');
    return text[at] == '=' && !text[tc_fortran_statement_find(statement, at, ",")];
}

static guint string_end(const TcFortranReader *reader, TcFortranStatement *statement, guint start)
{
    const char *text = statement->text;
    for (guint at = start + 1; text[at]; at++) {
        if (text[at] == text[start] && text[at + 1] != text[start])
            return at + 1;
        if (text[at] == text[start] ||
            (text[at] == '\\' && text[at + 1] && reader->form.has_backslash_escapes))
            at++;
    }
    statement->is_malformed = TRUE;
    return statement->length;
}

static void match_brackets(const TcFortranReader *reader, TcFortranStatement *statement)
{
    g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint));
    statement->after = g_new(guint, statement->length + 1);
    for (guint at = 0; at <= statement->length; at++)
        statement->after[at] = MIN(at + 1, statement->length);
    for (guint at = 0; at < statement->length; at++) {
        char c = statement->text[at];
        if (c == '\'' || c == '"') {
            statement->after[at] = string_end(reader, statement, at);
            at = statement->after[at] - 1;
        } else if (c == '(' || c == '[') {
            statement->after[at] = statement->length;
            g_array_append_val(open, at);
        } else if ((c == ')' || c == ']') && open->len) {
            statement->after[g_array_index(open, guint, open->len - 1)] = at + 1;
            g_array_set_size(open, open->len - 1);
        } else if (c == ')' || c == ']') {
            statement->is_malformed = TRUE;
        }
    }
    statement->is_malformed |= open->len > 0;
}

static void end_statement(TcFortranReader *reader)
{
    TcFortranStatement next = reader->next;
    const TcFortranOrigin *origins = (TcFortranOrigin *)reader->origins->data;
    const char *text = reader->text->str;
    guint start = 0, end = reader->text->len;
    for (; next.kind == TC_FORTRAN_CODE && start < LABEL_COLUMNS && g_ascii_isdigit(text[start]);
         start++)
        next.label = 10 * next.label + (text[start] - '0');
    while (next.kind == TC_FORTRAN_DIRECTIVE && end && text[end - 1] == ' ')
        end--;
    if (start)
        next.label_at = (TcExtent){next.extent.text, origins[0].start, origins[start - 1].end};
    if (end) {
        if (next.kind == TC_FORTRAN_CODE)
            next.extent.start = origins[MIN(start, end - 1)].start;
        next.extent.end = MAX(origins[end - 1].end, next.extent.start);
        next.length = end - start;
        next.text = g_strndup(text + start, next.length);
        next.origins = g_memdup2(origins + start, next.length * sizeof *origins);
        match_brackets(reader, &next);
        g_ptr_array_add(reader->statements, g_memdup2(&next, sizeof next));
    }
    reader->next = (TcFortranStatement){0};
    g_string_truncate(reader->text, 0);
    g_array_set_size(reader->origins, 0);
    reader->quote = 0;
    reader->hollerith_left = 0;
    reader->is_continued = reader->is_escaped = FALSE;
}

static void start_statement(TcFortranReader *reader)
{
    end_statement(reader);
    if (reader->boundary.extent.text) {
        TcFortranStatement boundary = {.kind = TC_FORTRAN_BOUNDARY,
                                       .text = g_strdup(""),
                                       .extent = reader->boundary.extent,
                                       .branch = reader->boundary.branch};
        g_ptr_array_add(reader->statements, g_memdup2(&boundary, sizeof boundary));
    }
}

static TcFortranOrigin origin_of(const TcFortranLine *line, guint column)
{
    guint start = line->extent.start + column;
    return line->origins ? line->origins[column] : (TcFortranOrigin){start, start + 1, FALSE};
}

/* Past the line's end, or in another file than the statement began in, a character is given the
 * place of the one before it. */
static void put(TcFortranReader *reader, char c, guint column)
{
    const TcFortranLine *line = reader->line;
    if (!reader->text->len) {
        reader->next.extent.text = line->extent.text;
        reader->next.branch = line->branch;
    }
    gboolean is_elsewhere = line->extent.text != reader->next.extent.text;
    TcFortranOrigin origin =
        column < line->length && !is_elsewhere
            ? origin_of(line, column)
            : g_array_index(reader->origins, TcFortranOrigin, reader->origins->len - 1);
    origin.is_from_macro |= is_elsewhere;
    g_string_append_c(reader->text, c ? c : '?');
    g_array_append_val(reader->origins, origin);
}

/* Called at an H. If a count precedes it where no name can, replaces that with a quote. */
static gboolean start_hollerith(TcFortranReader *reader)
{
    const char *text = reader->text->str, *keyword = text;
    guint start = reader->text->len;
    while (start && g_ascii_isdigit(text[start - 1]) &&
           reader->text->len - start < MOST_HOLLERITH_DIGITS)
        start--;
    if (!start || start == reader->text->len)
        return FALSE;
    while (keyword < text + LABEL_COLUMNS && g_ascii_isdigit(*keyword))
        keyword++;
    char before = text[start - 1];
    gboolean is_repeated = before == '*' && start > 1 &&
                           (g_ascii_isdigit(text[start - 2]) || !strncmp(keyword, "data", 4));
    gboolean is_format = keyword > text && !strncmp(keyword, "format(", 7);
    if (!strchr("(,/=.", before) && !is_repeated && !(is_format && strchr("x:'\")", before)))
        return FALSE;
    reader->hollerith_left = g_ascii_strtoull(text + start, NULL, 10);
    if (!reader->hollerith_left)
        return FALSE;
    reader->text->str[start] = '\'';
    g_string_truncate(reader->text, start + 1);
    g_array_set_size(reader->origins, start + 1);
    return TRUE;
}

static gboolean is_in_string(const TcFortranReader *reader)
{
    return reader->quote || reader->hollerith_left;
}

static void add_character(TcFortranReader *reader, char c, guint column)
{
    GString *text = reader->text;
    if (reader->hollerith_left) {
        if (c == '\'' || (c == '\\' && reader->form.has_backslash_escapes))
            put(reader, c, column);
        put(reader, c, column);
        if (!--reader->hollerith_left)
            put(reader, '\'', column);
    } else if (reader->quote) {
        put(reader, c, column);
        if (c == reader->quote && !reader->is_escaped)
            reader->quote = 0;
        reader->is_escaped = c == '\\' && reader->form.has_backslash_escapes && !reader->is_escaped;
    } else if (reader->next.kind == TC_FORTRAN_DIRECTIVE) {
        if (!g_ascii_isspace(c))
            put(reader, g_ascii_tolower(c), column);
        else if (text->len && text->str[text->len - 1] != ' ')
            put(reader, ' ', column);
    } else if (c == ';') {
        end_statement(reader);
    } else if (!g_ascii_isspace(c) && c != '\032' &&
               !(g_ascii_tolower(c) == 'h' && start_hollerith(reader))) {
        put(reader, g_ascii_tolower(c), column);
        if (c == '\'' || c == '"')
            reader->quote = c;
    }
}

static guint skip_blanks(const TcFortranLine *line, guint column)
{
    while (column < line->length && g_ascii_isspace(line->characters[column]))
        column++;
    return column;
}

static gboolean has_at(const TcFortranLine *line, guint column, const char *word)
{
    return column + strlen(word) <= line->length &&
           !g_ascii_strncasecmp(line->characters + column, word, strlen(word));
}

static gboolean is_blank_from(const TcFortranLine *line, guint column)
{
    column = skip_blanks(line, column);
    return column >= line->length || line->characters[column] == '!';
}

static void start_directive(TcFortranReader *reader, guint column)
{
    reader->next.kind = TC_FORTRAN_DIRECTIVE;
    reader->next.extent.start = origin_of(reader->line, column).start;
}

/* Where the label field starts, after any sentinel; -1 for a comment. */
static int fixed_label_start(const TcFortranReader *reader, const TcFortranLine *line)
{
    char first = g_ascii_tolower(line->characters[0]);
    if (first == 'd')
        return reader->form.reads_debug_lines ? 1 : -1;
    if (first != 'c' && first != '*' && first != '!')
        return 0;
    if (has_at(line, 1, "$omp"))
        return LABEL_COLUMNS;
    if (!reader->form.reads_openmp_lines || !has_at(line, 1, "$"))
        return -1;
    for (guint i = 2; i < MIN(LABEL_COLUMNS, line->length) && line->characters[i] != '\t'; i++)
        if (line->characters[i] != ' ' && !g_ascii_isdigit(line->characters[i]))
            return -1;
    return 2;
}

/* A card number, or words that stand apart and have none of a statement's punctuation. */
static gboolean is_margin_note(const TcFortranLine *line, guint margin)
{
    const char *characters = line->characters;
    guint end = line->length;
    while (end > margin && g_ascii_isspace(characters[end - 1]))
        end--;
    for (guint i = margin; i < end; i++)
        if (strchr("()'\",=;", characters[i]) || has_at(line, i, "annotate_"))
            return FALSE;
    return end <= margin || characters[margin - 1] == ' ' ||
           (end - margin <= SEQUENCE_COLUMNS && g_ascii_isdigit(characters[end - 1]));
}

/* A first statement in the label field shows that the file is built with -ffree-form. */
static void guess_form(TcFortranReader *reader, const TcFortranLine *line)
{
    const guint first = skip_blanks(line, 0);
    if (reader->form.is_fixed && !reader->statements->len && !reader->text->len &&
        first < MIN(LABEL_COLUMNS, line->length) && !memchr(line->characters, '\t', first) &&
        g_ascii_isalpha(line->characters[first]) && fixed_label_start(reader, line) == 0)
        reader->form = (TcFortranForm){0};
}

static void add_fixed_line(TcFortranReader *reader, TcFortranLine *line)
{
    const char *characters = line->characters;
    int label = fixed_label_start(reader, line);
    if (label < 0)
        return;
    guint label_end = label;
    for (; label_end < MIN(LABEL_COLUMNS, line->length) && characters[label_end] != '\t';
         label_end++)
        if (characters[label_end] == '!')
            return;
    char mark = label_end < line->length ? characters[label_end] : ' ';
    guint body = label_end + 1;
    gboolean continues = !g_ascii_isspace(mark) && mark != '0';
    if (mark == '\t' && body < line->length && characters[body] >= '1' && characters[body] <= '9') {
        continues = TRUE;
        body++;
    }
    guint limit = body + reader->form.width - MARGIN;
    if (reader->form.width && (!reader->form.is_guessed || is_margin_note(line, limit)))
        line->length = MIN(line->length, limit);
    if (!continues && skip_blanks(line, label) >= label_end && is_blank_from(line, body))
        return;

    gboolean is_directive = label == LABEL_COLUMNS;
    if (!continues || is_directive != (reader->next.kind == TC_FORTRAN_DIRECTIVE)) {
        start_statement(reader);
        if (is_directive)
            start_directive(reader, 0);
        reader->next.is_malformed = continues;
        for (guint i = label; i < label_end; i++)
            add_character(reader, characters[i], i);
    }
    reader->boundary.extent.text = NULL;
    guint i = body;
    for (; i < line->length && (characters[i] != '!' || is_in_string(reader)); i++)
        add_character(reader, characters[i], i);
    if (is_directive && i < limit)
        add_character(reader, ' ', i);
    for (; reader->form.width && is_in_string(reader) && i < MIN(limit, WIDEST_PADDING); i++)
        add_character(reader, ' ', i);
}

static void add_free_line(TcFortranReader *reader, TcFortranLine *line)
{
    if (reader->form.width)
        line->length = MIN(line->length, reader->form.width);
    guint first = skip_blanks(line, 0), at = 0;
    gboolean is_directive = has_at(line, first, "!$omp");
    if (is_directive)
        at = first + strlen("!$omp");
    else if (reader->form.reads_openmp_lines &&
             (has_at(line, first, "!$ ") || has_at(line, first, "!$\t") ||
              (reader->is_continued && has_at(line, first, "!$&"))))
        at = first + strlen("!$");
    gboolean was_directive = reader->next.kind == TC_FORTRAN_DIRECTIVE;
    if (is_blank_from(line, at) || (reader->is_continued && is_directive && !was_directive))
        return;

    if (!reader->is_continued || is_directive != was_directive) {
        start_statement(reader);
        if (is_directive)
            start_directive(reader, first);
    } else if (has_at(line, skip_blanks(line, at), "&")) {
        at = skip_blanks(line, at) + 1;
    }
    reader->boundary.extent.text = NULL;
    reader->is_continued = FALSE;
    for (; at < line->length && !reader->is_continued; at++) {
        char c = line->characters[at];
        if (c == '!' && !is_in_string(reader))
            break;
        if (c == '&' && (is_in_string(reader) ? skip_blanks(line, at + 1) == line->length
                                              : is_blank_from(line, at + 1)))
            reader->is_continued = TRUE;
        else
            add_character(reader, c, at);
    }
}

TcFortranReader *tc_fortran_reader_new(TcFortranForm form)
{
    TcFortranReader *reader = g_new(TcFortranReader, 1);
    *reader =
        (TcFortranReader){.form = form,
                          .statements = g_ptr_array_new_with_free_func(tc_fortran_statement_free),
                          .text = g_string_new(NULL),
                          .origins = g_array_new(FALSE, FALSE, sizeof(TcFortranOrigin))};
    return reader;
}

void tc_fortran_reader_add(TcFortranReader *reader, const TcFortranLine *line)
{
    if (!line->length || line->characters[0] == '#')
        return;
    if (reader->form.is_guessed)
        guess_form(reader, line);
    TcFortranLine visible = *line;
    reader->line = &visible;
    (reader->form.is_fixed ? add_fixed_line : add_free_line)(reader, &visible);
    reader->line = NULL;
}

void tc_fortran_reader_add_boundary(TcFortranReader *reader, const TcFortranLine *line)
{
    reader->boundary = *line;
}

GPtrArray *tc_fortran_reader_finish(TcFortranReader *reader)
{
    start_statement(reader);
    GPtrArray *statements = reader->statements;
    g_string_free(reader->text, TRUE);
    g_array_unref(reader->origins);
    g_free(reader);
    return statements;
}

TcFortranLine tc_fortran_line(const TcSourceText *text, guint number)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    guint start = tc_source_text_line_start(text, number);
    guint end = tc_source_text_line_start(text, number + 1);
    if (number == 1 && g_str_has_prefix(text->bytes, byte_order_mark))
        start += strlen(byte_order_mark);
    while (end > start && (text->bytes[end - 1] == '\n' || text->bytes[end - 1] == '\r'))
        end--;
    return (TcFortranLine){
        .extent = {text, start, end}, .characters = text->bytes + start, .length = end - start};
}

GPtrArray *tc_fortran_read(const TcSourceText *text, TcFortranForm form)
{
    TcFortranReader *reader = tc_fortran_reader_new(form);
    for (guint number = 1; number <= text->line_starts->len; number++) {
        TcFortranLine line = tc_fortran_line(text, number);
        tc_fortran_reader_add(reader, &line);
    }
    return tc_fortran_reader_finish(reader);
}
