/* The first phases of translating C and C++: splices, comments, literals and directives. */
#include "lib/source/code.h"
#include "lib/source/conditionals.h"

#include <string.h>

enum { LONGEST_RAW_DELIMITER = 16, LONGEST_RAW_PREFIX = 3 };

typedef struct {
    const char *at, *end; /* `*end` is a readable NUL */
    guint line;
    gboolean line_has_code;
    GString *directive; /* empty outside one */
    TcConditionals *conditionals;
    TcCode *code;
} Reader;

/* As compilers do, this allows blanks between the backslash and the end of the line. */
static void skip_splices(Reader *reader)
{
    while (*reader->at == '\\') {
        const char *after = reader->at + 1 + strspn(reader->at + 1, " \t");
        if (*after != '\n')
            return;
        reader->at = after + 1;
        reader->line++;
    }
}

/* The end of the text reads as the end of a line. */
static char peek(const Reader *reader)
{
    return reader->at < reader->end ? *reader->at : '\n';
}

static void advance(Reader *reader)
{
    if (reader->at == reader->end)
        return;
    if (*reader->at++ == '\n')
        reader->line++;
    skip_splices(reader);
}

static char peek_second(const Reader *reader)
{
    Reader ahead = *reader;
    advance(&ahead);
    return peek(&ahead);
}

static void emit(Reader *reader, char byte, gboolean in_literal)
{
    if (reader->directive->len)
        g_string_append_c(reader->directive, byte);
    else if (!tc_conditionals_exclude(reader->conditionals))
        tc_code_append(reader->code, byte, in_literal, reader->line);
}

static void emit_blank(Reader *reader)
{
    if (reader->directive->len || tc_code_last(reader->code) != ' ')
        emit(reader, ' ', FALSE);
}

static char copy(Reader *reader, gboolean in_literal)
{
    char byte = peek(reader);
    emit(reader, byte, in_literal);
    advance(reader);
    return byte;
}

static void skip_block_comment(Reader *reader)
{
    char previous = '\0';
    advance(reader);
    advance(reader);
    while (reader->at < reader->end) {
        char byte = peek(reader);
        advance(reader);
        if (previous == '*' && byte == '/')
            break;
        previous = byte;
    }
    emit_blank(reader);
}

/* It also ends with its line, so that an apostrophe in prose under #if 0 does no harm. */
static void read_literal(Reader *reader)
{
    const char quote = copy(reader, TRUE);
    while (peek(reader) != '\n') {
        char byte = copy(reader, TRUE);
        if (byte == quote)
            return;
        if (byte == '\\' && peek(reader) != '\n')
            copy(reader, TRUE);
    }
}

/* At the quote of R"delimiter(...)delimiter", in which nothing is special. */
static void read_raw_string(Reader *reader)
{
    char closer[LONGEST_RAW_DELIMITER + 2] = ")";
    gsize length = 1;
    for (; reader->at[length] != '('; length++) {
        if (length > LONGEST_RAW_DELIMITER || !g_ascii_isgraph(reader->at[length]))
            return;
        closer[length] = reader->at[length];
    }
    closer[length++] = '"';

    const char *body = reader->at + length;
    const char *found = memmem(body, (gsize)(reader->end - body), closer, length);
    for (const char *stop = found ? found + length : reader->end; reader->at < stop; reader->at++) {
        emit(reader, *reader->at, TRUE);
        reader->line += *reader->at == '\n';
    }
    skip_splices(reader);
}

static gboolean is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static void read_identifier(Reader *reader)
{
    static const char *const raw_prefixes[] = {"R", "LR", "uR", "UR", "u8R", NULL};
    char start[LONGEST_RAW_PREFIX + 2] = "";
    for (gsize length = 0; is_word_byte(peek(reader)); length++) {
        char byte = copy(reader, FALSE);
        if (length <= LONGEST_RAW_PREFIX)
            start[length] = byte;
    }
    if (peek(reader) == '"' && g_strv_contains(raw_prefixes, start))
        read_raw_string(reader);
}

/* The apostrophe in 1'000 opens no literal. */
static void read_number(Reader *reader)
{
    while (is_word_byte(peek(reader)) || peek(reader) == '.' ||
           (peek(reader) == '\'' && g_ascii_isalnum(peek_second(reader))))
        copy(reader, FALSE);
}

static void read_token(Reader *reader)
{
    const char byte = peek(reader);
    if (byte == '#' && !reader->line_has_code) {
        g_string_append_c(reader->directive, byte);
        advance(reader);
    } else if (byte == '"' || byte == '\'') {
        read_literal(reader);
    } else if (g_ascii_isdigit(byte)) {
        read_number(reader);
    } else if (is_word_byte(byte)) {
        read_identifier(reader);
    } else {
        copy(reader, FALSE);
    }
    reader->line_has_code = TRUE;
}

static void end_line(Reader *reader)
{
    if (reader->directive->len) {
        tc_conditionals_read(reader->conditionals, reader->directive->str, reader->directive->len);
        g_string_truncate(reader->directive, 0);
    }
    reader->line_has_code = FALSE;
}

TcCode *tc_code_from_c(const GString *source)
{
    g_autoptr(GString) directive = g_string_new(NULL);
    g_autoptr(TcConditionals) conditionals = tc_conditionals_new();
    Reader reader = {
        .at = source->str,
        .end = source->str + source->len,
        .line = 1,
        .directive = directive,
        .conditionals = conditionals,
        .code = tc_code_new(),
    };

    skip_splices(&reader);
    while (reader.at < reader.end) {
        const char byte = peek(&reader);
        if (g_ascii_isspace(byte) || byte == '\v' || byte == '\0') {
            if (byte == '\n')
                end_line(&reader);
            emit_blank(&reader);
            advance(&reader);
        } else if (byte == '/' && peek_second(&reader) == '*') {
            skip_block_comment(&reader);
        } else if (byte == '/' && peek_second(&reader) == '/') {
            while (peek(&reader) != '\n')
                advance(&reader);
        } else {
            read_token(&reader);
        }
    }
    return reader.code;
}
