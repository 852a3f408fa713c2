#include "lib/report/page.h"

#include <string.h>

static guint width_of(gunichar character)
{
    return g_unichar_iszerowidth(character) ? 0 : g_unichar_iswide(character) ? 2 : 1;
}

guint tc_text_width(const char *text)
{
    guint width = 0;
    for (; *text; text = g_utf8_next_char(text))
        width += width_of(g_utf8_get_char(text));
    return width;
}

char *tc_text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        GUnicodeType type = g_unichar_type(character);
        if (character == '\t')
            g_string_append(shown, "    ");
        else if (g_unichar_isprint(character) && type != G_UNICODE_LINE_SEPARATOR &&
                 type != G_UNICODE_PARAGRAPH_SEPARATOR)
            g_string_append_unichar(shown, character);
        else
            g_string_append_printf(shown, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
    }
    return g_string_free(shown, FALSE);
}

/* The end of the longest start of `text` that fits. */
static const char *fitting(const char *text, guint width)
{
    for (; *text && width_of(g_utf8_get_char(text)) <= width; text = g_utf8_next_char(text))
        width -= width_of(g_utf8_get_char(text));
    return text;
}

char *tc_text_cut(const char *text, guint width, gboolean keep_end)
{
    guint whole = tc_text_width(text), room = MAX(width, 3) - 3;
    if (whole <= width)
        return g_strdup(text);
    if (!keep_end)
        return g_strdup_printf("%.*s...", (int)(fitting(text, room) - text), text);
    for (; whole > room; text = g_utf8_next_char(text))
        whole -= width_of(g_utf8_get_char(text));
    return g_strconcat("...", text, NULL);
}

const char *tc_text_short_path(const char *path)
{
    g_autofree char *directory = g_get_current_dir();
    gsize length = strlen(directory);
    return g_str_has_prefix(path, directory) && path[length] == '/' ? path + length + 1 : path;
}

static void put(TcPage *page, TcStyle style, const char *text, gsize length)
{
    static const char *const codes[] = {"", "1", "2", "32", "1;33", "1;31"};
    g_autofree char *part = g_strndup(text, length);
    if (page->colour && style != TC_PLAIN && length)
        g_string_append_printf(page->text, "\033[%sm%s\033[0m", codes[style], part);
    else
        g_string_append(page->text, part);
    page->column += tc_text_width(part);
}

static void break_line(TcPage *page)
{
    while (page->text->len && page->text->str[page->text->len - 1] == ' ')
        g_string_truncate(page->text, page->text->len - 1);
    g_string_append_c(page->text, '\n');
    page->column = 0;
}

void tc_page_write(TcPage *page, TcStyle style, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text = tc_text_printable(raw);
    for (const char *rest = text;;) {
        const char *end = fitting(rest, TC_PAGE_WIDTH - MIN(page->column, TC_PAGE_WIDTH)),
                   *space = end;
        while (*end && space > rest && *space != ' ')
            space--;
        if (*space == ' ' || page->column > page->indent)
            end = space;
        put(page, style, rest, (gsize)(end - rest));
        rest = end + strspn(end, " ");
        if (!*rest)
            return;
        break_line(page);
        g_string_append_printf(page->text, "%*s", (int)page->indent, "");
        page->column = page->indent;
    }
}

void tc_page_write_cut(TcPage *page, TcStyle style, const char *text)
{
    g_autofree char *printable = tc_text_printable(text);
    g_autofree char *cut =
        tc_text_cut(printable, TC_PAGE_WIDTH - MIN(page->column, TC_PAGE_WIDTH), FALSE);
    put(page, style, cut, strlen(cut));
}

void tc_page_write_clipped(TcPage *page, TcStyle style, const char *text, guint width)
{
    g_autofree char *printable = tc_text_printable(text ? text : ""),
                    *cut = tc_text_cut(printable, page->detail ? G_MAXUINT : width, FALSE);
    tc_page_write(page, style, "%s", cut);
}

void tc_page_command(TcPage *page, const char *command)
{
    g_autofree char *printable = tc_text_printable(command);
    tc_page_write(page, TC_PLAIN, "    ");
    put(page, TC_GOOD, printable, strlen(printable));
    tc_page_end_line(page);
}

void tc_page_quote(TcPage *page, guint indent, guint line, const char *source)
{
    tc_page_write(page, TC_FAINT, "%*u | ", (int)indent + 5, line);
    tc_page_write_cut(page, TC_PLAIN, source);
    tc_page_end_line(page);
    page->quotes_source = TRUE;
}

gsize tc_page_room(const TcPage *page, gsize usual)
{
    return page->detail == TC_DETAIL_USUAL ? usual : G_MAXSIZE;
}

void tc_page_end_line(TcPage *page)
{
    break_line(page);
    page->indent = 0;
}

void tc_page_skip(TcPage *page)
{
    if (page->column)
        tc_page_end_line(page);
    if (page->text->len &&
        !g_str_has_suffix(page->text->str + page->text->len - MIN(page->text->len, 2), "\n\n"))
        tc_page_end_line(page);
}
