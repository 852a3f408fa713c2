/* Joins the lines of fixed-form and free-form Fortran into statements. */
#include "lib/source/code.h"
#include "lib/source/conditionals.h"

#include <string.h>

/* The fields of a fixed-form line, in columns. */
enum { LABEL_WIDTH = 5, STATEMENT_WIDTH = 66, SEQUENCE_WIDTH = 8 };

typedef struct {
    gboolean fixed_form;
    guint line;
    char quote;         /* that opened the literal being read, or NUL */
    gboolean continued; /* free form: the last line ended in & */
    gsize padding;      /* fixed form: how far short of column 72 the last line was */
    guint label;        /* fixed form: in this line's label field */
    TcCode *code;
} Reader;

static const char *skip_blanks(const char *at, const char *end)
{
    while (at < end && g_ascii_isspace(*at))
        at++;
    return at;
}

static const char *trim_end(const char *start, const char *end)
{
    while (end > start && g_ascii_isspace(end[-1]))
        end--;
    return end;
}

static gboolean is_blank_or_comment(const char *at, const char *end)
{
    at = skip_blanks(at, end);
    return at == end || *at == '!';
}

static gboolean is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static void end_statement(Reader *reader)
{
    reader->quote = '\0';
    if (tc_code_last(reader->code) != '\n')
        tc_code_append(reader->code, '\n', FALSE, reader->line);
}

static void extend_label(Reader *reader, guint digits)
{
    gpointer statement = GSIZE_TO_POINTER(reader->code->text->len);
    const guint before = GPOINTER_TO_UINT(g_hash_table_lookup(reader->code->labels, statement));
    g_hash_table_insert(reader->code->labels, statement, GUINT_TO_POINTER(before * 10 + digits));
}

/* Returns whether the text ends in an ampersand. */
static gboolean read_statement_text(Reader *reader, const char *at, const char *end)
{
    for (; at < end; at++) {
        const char byte = *at;
        if (reader->quote) {
            if (byte == '&' && !reader->fixed_form && skip_blanks(at + 1, end) == end)
                return TRUE;
            tc_code_append(reader->code, byte, TRUE, reader->line);
            if (byte == reader->quote)
                reader->quote = '\0';
        } else if (byte == '"' || byte == '\'') {
            tc_code_append(reader->code, byte, TRUE, reader->line);
            reader->quote = byte;
        } else if (byte == '!') {
            break;
        } else if (byte == '&' && is_blank_or_comment(at + 1, end)) {
            return TRUE;
        } else if (byte == ';') {
            end_statement(reader);
        } else {
            gboolean in_label = g_ascii_isdigit(byte) && tc_code_last(reader->code) == '\n';
            if (in_label)
                extend_label(reader, byte - '0');
            else if (!g_ascii_isspace(byte))
                tc_code_append(reader->code, g_ascii_tolower(byte), FALSE, reader->line);
        }
    }
    return FALSE;
}

static void read_free_line(Reader *reader, const char *at, const char *end)
{
    if (is_blank_or_comment(at, end))
        return;
    at = skip_blanks(at, end);
    if (!reader->continued)
        end_statement(reader);
    else if (*at == '&')
        at++;
    reader->continued = read_statement_text(reader, at, end);
}

/* Only a compiler option says whether columns 73 on are code, so this goes by their looks: a card
 * number, or words that stand apart and have none of a statement's punctuation. */
static gboolean is_margin_note(const char *margin, const char *end)
{
    static const char call[] = "annotate_";
    for (const char *at = margin; at < end; at++)
        if (is_one_of(*at, "()'\",=;") || g_ascii_strncasecmp(at, call, strlen(call)) == 0)
            return FALSE;
    return margin[-1] == ' ' || (end - margin <= SEQUENCE_WIDTH && g_ascii_isdigit(end[-1]));
}

static void read_fixed_field(Reader *reader, const char *field, const char *end, gboolean continues)
{
    if (end - field > STATEMENT_WIDTH) {
        const char *margin = field + STATEMENT_WIDTH;
        end = trim_end(margin, end);
        if (is_margin_note(margin, end))
            end = margin;
    }
    if (!continues) {
        if (is_blank_or_comment(field, end))
            return;
        end_statement(reader);
        if (reader->label)
            extend_label(reader, reader->label);
    }
    /* A continued literal holds the blanks that fill out its card. */
    for (gsize i = 0; reader->quote && i < reader->padding; i++)
        tc_code_append(reader->code, ' ', TRUE, reader->line);
    read_statement_text(reader, field, end);
    reader->padding = (gsize)MAX(STATEMENT_WIDTH - (end - field), 0);
}

static void read_fixed_line(Reader *reader, const char *start, const char *end)
{
    if (is_one_of(*start, "cCdD*"))
        return;
    const char *at = start;
    reader->label = 0;
    for (; at < end && at - start < LABEL_WIDTH && (*at == ' ' || g_ascii_isdigit(*at)); at++)
        if (*at != ' ')
            reader->label = reader->label * 10 + (*at - '0');
    if (at == end)
        return;

    if (*at == '\t') {
        gboolean continues = is_one_of(at[1], "123456789");
        read_fixed_field(reader, at + 1 + continues, end, continues);
    } else if (at - start == LABEL_WIDTH) {
        read_fixed_field(reader, at + 1, end, *at != ' ' && *at != '0');
    } else if (g_ascii_isalpha(*at) && !reader->code->text->len) {
        /* A first statement in the label field: this .f file is built with -ffree-form. */
        reader->fixed_form = FALSE;
        read_free_line(reader, start, end);
    } else {
        read_fixed_field(reader, at + (*at == '&'), end, *at == '&');
    }
}

static gboolean is_directive(const Reader *reader, const char *start, const char *end)
{
    const char *first = skip_blanks(start, end);
    return *first == '#' && !(reader->fixed_form && first - start == LABEL_WIDTH);
}

TcCode *tc_code_from_fortran(const GString *source, gboolean fixed_form)
{
    g_autoptr(TcConditionals) conditionals = tc_conditionals_new();
    Reader reader = {.fixed_form = fixed_form, .code = tc_code_new()};
    const char *source_end = source->str + source->len;
    gboolean directive_continues = FALSE;

    for (const char *start = source->str, *end; start < source_end; start = end + 1) {
        end = memchr(start, '\n', (gsize)(source_end - start));
        reader.line++;
        if (directive_continues || is_directive(&reader, start, end)) {
            const char *first = skip_blanks(start, end), *last = trim_end(first, end);
            if (!directive_continues)
                tc_conditionals_read(conditionals, first, (gsize)(last - first));
            directive_continues = last > first && last[-1] == '\\';
        } else if (tc_conditionals_exclude(conditionals)) {
            continue;
        } else if (reader.fixed_form) {
            read_fixed_line(&reader, start, end);
        } else {
            read_free_line(&reader, start, end);
        }
    }
    end_statement(&reader);
    return reader.code;
}
