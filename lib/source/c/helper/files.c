/* What clang's tree leaves out and the text shows: directives, errors and punctuation. */
#include "lib/source/c/helper/lowering.h"

typedef struct {
    const char *bytes;
    guint at, length;
} Reader;

static char peek(const Reader *reader, guint ahead)
{
    return reader->at + ahead < reader->length ? reader->bytes[reader->at + ahead] : '\0';
}

static gboolean is_word_byte(char byte)
{
    return g_ascii_isalnum(byte) || byte == '_' || byte == '$' || (guchar)byte >= 0x80;
}

static gboolean skip_splice(Reader *reader)
{
    const guint length = peek(reader, 1) == '\r' ? 3 : 2;
    if (peek(reader, 0) != '\\' || peek(reader, length - 1) != '\n')
        return FALSE;
    reader->at += length;
    return TRUE;
}

static void skip_past(Reader *reader, const char *end)
{
    const char *found =
        memmem(reader->bytes + reader->at, reader->length - reader->at, end, strlen(end));
    reader->at = found ? (guint)(found - reader->bytes + strlen(end)) : reader->length;
}

static void skip_blanks(Reader *reader, gboolean across_lines)
{
    for (;;) {
        const char byte = peek(reader, 0);
        if (byte == '/' && peek(reader, 1) == '*') {
            reader->at += 2;
            skip_past(reader, "*/");
        } else if (byte == '/' && peek(reader, 1) == '/') {
            while (reader->at < reader->length && peek(reader, 0) != '\n')
                if (!skip_splice(reader))
                    reader->at++;
        } else if (g_ascii_isspace(byte) && (across_lines || byte != '\n')) {
            reader->at++;
        } else if (!skip_splice(reader)) {
            return;
        }
    }
}

/* Passes a word, a literal or one other byte, and gives its first byte. */
static char skip_token(Reader *reader)
{
    const char first = peek(reader, 0);
    reader->at++;
    if (is_word_byte(first)) {
        while (is_word_byte(peek(reader, 0)) || (g_ascii_isdigit(first) && peek(reader, 0) == '\''))
            reader->at++;
        if (reader->bytes[reader->at - 1] == 'R' && peek(reader, 0) == '"') {
            const guint open = ++reader->at;
            skip_past(reader, "(");
            g_autofree char *end =
                g_strdup_printf(")%.*s\"", (int)(reader->at - open) - 1, reader->bytes + open);
            skip_past(reader, end);
        }
    } else if (first == '"' || first == '\'') {
        while (reader->at < reader->length && peek(reader, 0) != first && peek(reader, 0) != '\n')
            reader->at += peek(reader, 0) == '\\' ? 2 : 1;
        reader->at += peek(reader, 0) == first;
    }
    reader->at = MIN(reader->at, reader->length);
    return first;
}

static gboolean skip_word(Reader *reader, const char *word)
{
    skip_blanks(reader, FALSE);
    const guint start = reader->at;
    skip_token(reader);
    return reader->at - start == strlen(word) && !memcmp(reader->bytes + start, word, strlen(word));
}

static Mark read_directive(Reader *reader, guint start)
{
    g_autoptr(GString) words = g_string_new(NULL);
    for (;;) {
        const guint end = reader->at;
        skip_blanks(reader, FALSE);
        if (reader->at >= reader->length || peek(reader, 0) == '\n')
            return (Mark){start, end, g_intern_string(words->str)};
        if (words->len && reader->at > end)
            g_string_append_c(words, ' ');
        const guint token = reader->at;
        skip_token(reader);
        g_string_append_len(words, reader->bytes + token, reader->at - token);
    }
}

static int compare_marks(gconstpointer first, gconstpointer second)
{
    const guint left = ((const Mark *)first)->start, right = ((const Mark *)second)->start;
    return (left > right) - (left < right);
}

static GArray *skipped_marks(Lowering *lowering, CXFile handle)
{
    GArray *marks = g_array_new(FALSE, FALSE, sizeof(Mark));
    CXSourceRangeList *skipped = clang_getSkippedRanges(lowering->parsed, handle);
    for (unsigned i = 0; i < skipped->count; i++) {
        Mark mark = {0};
        clang_getExpansionLocation(clang_getRangeStart(skipped->ranges[i]), NULL, NULL, NULL,
                                   &mark.start);
        clang_getExpansionLocation(clang_getRangeEnd(skipped->ranges[i]), NULL, NULL, NULL,
                                   &mark.end);
        g_array_append_val(marks, mark);
    }
    clang_disposeSourceRangeList(skipped);
    g_array_sort(marks, compare_marks);
    return marks;
}

static void find_directives(File *file, const GArray *skipped)
{
    Reader reader = {file->text->bytes, 0, file->text->length};
    guint next = 0;
    for (skip_blanks(&reader, TRUE); reader.at < reader.length; skip_blanks(&reader, TRUE)) {
        const guint start = reader.at;
        if (next < skipped->len && g_array_index(skipped, Mark, next).start <= start) {
            reader.at = MAX(start, g_array_index(skipped, Mark, next).end);
            next++;
        } else if (skip_token(&reader) == '#' && skip_word(&reader, "pragma") &&
                   skip_word(&reader, "omp")) {
            const Mark directive = read_directive(&reader, start);
            g_array_append_val(file->directives, directive);
        }
    }
}

File *file_of(Lowering *lowering, CXFile handle)
{
    File *file = g_hash_table_lookup(lowering->files, handle);
    if (file)
        return file;
    const char *path = take_string(clang_File_tryGetRealPathName(handle));
    file = g_new(File, 1);
    *file = (File){
        tc_source_texts_get(lowering->texts, *path ? path : take_string(clang_getFileName(handle))),
        g_hash_table_new(NULL, NULL), g_array_new(FALSE, FALSE, sizeof(Mark)),
        g_array_new(FALSE, FALSE, sizeof(Mark))};
    g_hash_table_insert(lowering->files, handle, file);
    return file;
}

void file_free(gpointer data)
{
    File *file = data;
    g_hash_table_unref(file->macro_ends);
    g_array_unref(file->directives);
    g_array_unref(file->errors);
    g_free(file);
}

static void read_file(CXFile handle, G_GNUC_UNUSED CXSourceLocation *stack,
                      G_GNUC_UNUSED unsigned depth, CXClientData data)
{
    Lowering *lowering = data;
    if (clang_Location_isInSystemHeader(clang_getLocationForOffset(lowering->parsed, handle, 0)) ||
        g_str_has_suffix(take_string(clang_getFileName(handle)), "advisor-annotate.h"))
        return;
    File *file = file_of(lowering, handle);
    if (!file->text || g_ptr_array_find(lowering->unit->texts, file->text, NULL))
        return;
    g_ptr_array_add(lowering->unit->texts, (gpointer)file->text);
    g_autoptr(GArray) skipped = skipped_marks(lowering, handle);
    find_directives(file, skipped);
    for (guint i = 0; i < skipped->len; i++) {
        const Mark *mark = &g_array_index(skipped, Mark, i);
        const TcExtent extent = {file->text, mark->start, mark->end};
        g_array_append_val(lowering->unit->skipped, extent);
    }
}

void files_read_skipped(Lowering *lowering)
{
    clang_getInclusions(lowering->parsed, read_file, lowering);
}

static void add_error(Lowering *lowering, CXDiagnostic diagnostic)
{
    const CXSourceLocation location = clang_getDiagnosticLocation(diagnostic);
    const char *message = take_string(clang_getDiagnosticSpelling(diagnostic));
    const gboolean is_fatal = clang_getDiagnosticSeverity(diagnostic) == CXDiagnostic_Fatal ||
                              strstr(message, "file not found");
    /* gcc's own headers use what clang lacks. That matters only if the user's code then fails. */
    if (!is_fatal && clang_Location_isInSystemHeader(location))
        return;
    CXFile handle;
    unsigned line, offset;
    clang_getExpansionLocation(location, &handle, &line, NULL, &offset);
    File *file = handle ? file_of(lowering, handle) : NULL;
    const TcParseError error = {file && file->text ? g_intern_string(file->text->path)
                                                   : lowering->unit->path,
                                message, line, is_fatal};
    g_array_append_val(lowering->unit->errors, error);
    const Mark mark = {offset, offset, NULL};
    if (file)
        g_array_append_val(file->errors, mark);
}

void files_read_errors(Lowering *lowering)
{
    CXDiagnosticSet all = clang_getDiagnosticSetFromTU(lowering->parsed);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++)
        if (clang_getDiagnosticSeverity(clang_getDiagnosticInSet(all, i)) >= CXDiagnostic_Error)
            add_error(lowering, clang_getDiagnosticInSet(all, i));
    GHashTableIter each;
    g_hash_table_iter_init(&each, lowering->files);
    for (gpointer file; g_hash_table_iter_next(&each, NULL, &file);)
        g_array_sort(((File *)file)->errors, compare_marks);
}

/* The directive names the innermost variable that is declared around it. */
static void make_threadprivate(Lowering *lowering, const char *name, TcExtent directive)
{
    const GPtrArray *symbols = g_hash_table_lookup(lowering->named, name);
    TcSymbol *found = NULL;
    for (guint i = 0; symbols && i < symbols->len; i++) {
        TcSymbol *symbol = symbols->pdata[i];
        const TcExtent around = symbol->scope   ? symbol->scope->extent
                                : symbol->owner ? symbol->owner->extent
                                                : directive;
        if (symbol->duration != TC_AUTOMATIC && around.text == directive.text &&
            around.start <= directive.start && directive.end <= around.end &&
            (!found || symbol->owner))
            found = symbol;
    }
    if (found)
        found->duration = TC_THREAD_DURATION;
}

void files_apply_threadprivate(Lowering *lowering)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, lowering->files);
    for (gpointer value; g_hash_table_iter_next(&each, NULL, &value);) {
        const File *file = value;
        for (guint i = 0; i < file->directives->len; i++) {
            const Mark *mark = &g_array_index(file->directives, Mark, i);
            if (!g_str_has_prefix(mark->words, "threadprivate"))
                continue;
            g_auto(GStrv) names = g_strsplit_set(mark->words, " (,:)", -1);
            for (char **name = names + 1; *name; name++)
                make_threadprivate(lowering, g_intern_string(*name),
                                   (TcExtent){file->text, mark->start, mark->end});
        }
    }
}

static const Mark *first_mark(const GArray *marks, guint start, guint end)
{
    guint low = 0, high = marks->len;
    while (low < high) {
        const guint middle = (low + high) / 2;
        if (g_array_index(marks, Mark, middle).start < start)
            low = middle + 1;
        else
            high = middle;
    }
    const Mark *mark = low < marks->len ? &g_array_index(marks, Mark, low) : NULL;
    return mark && mark->start < end ? mark : NULL;
}

static const File *file_near(Lowering *lowering, CXCursor near)
{
    CXFile handle;
    clang_getExpansionLocation(clang_getCursorLocation(near), &handle, NULL, NULL, NULL);
    return handle ? file_of(lowering, handle) : NULL;
}

void add_directive(Lowering *lowering, CXCursor near, Mark directive)
{
    const File *file = file_near(lowering, near);
    if (!file)
        return;
    const Mark *next = first_mark(file->directives, directive.start, G_MAXUINT);
    g_array_insert_val(file->directives,
                       next ? (guint)(next - &g_array_index(file->directives, Mark, 0))
                            : file->directives->len,
                       directive);
}

const Mark *first_directive(Lowering *lowering, const Syntax *near, guint start, guint end)
{
    const File *file = file_near(lowering, near->cursor);
    return file ? first_mark(file->directives, start, end) : NULL;
}

gboolean has_error(Lowering *lowering, const Syntax *near, guint start, guint end)
{
    const File *file = lowering->unit->errors->len ? file_near(lowering, near->cursor) : NULL;
    return file && first_mark(file->errors, start, end);
}

/* Only a token's location leads into the definition of a macro. */
static Reader spelling_reader(Lowering *lowering, const Syntax *syntax)
{
    const CXSourceLocation start = clang_getRangeStart(clang_getCursorExtent(syntax->cursor));
    if (!syntax->starts_in_macro && syntax->extent.text)
        return (Reader){syntax->extent.text->bytes, syntax->extent.start,
                        syntax->extent.text->length};
    CXToken *tokens;
    unsigned count;
    CXFile handle = NULL;
    Reader reader = {0};
    clang_tokenize(lowering->parsed, clang_getRange(start, start), &tokens, &count);
    if (count)
        clang_getFileLocation(clang_getTokenLocation(lowering->parsed, tokens[0]), &handle, NULL,
                              NULL, &reader.at);
    clang_disposeTokens(lowering->parsed, tokens, count);
    const TcSourceText *text = handle ? file_of(lowering, handle)->text : NULL;
    return text ? (Reader){text->bytes, reader.at, text->length} : (Reader){0};
}

static int nesting_change(char token)
{
    return (token == '(' || token == '[' || token == '{') -
           (token == ')' || token == ']' || token == '}');
}

Head statement_head(Lowering *lowering, const Syntax *statement)
{
    Reader reader = spelling_reader(lowering, statement);
    Head head = {.parts = 1};
    for (int depth = 0; reader.at < reader.length; skip_blanks(&reader, TRUE)) {
        const char token = skip_token(&reader);
        const int before = depth;
        depth += nesting_change(token);
        if (before == 1 && depth == 0) {
            head.end = reader.at;
            return head;
        }
        if (token == ';' && depth <= 1)
            head.parts++;
        else if (before > 0 && head.parts <= G_N_ELEMENTS(head.filled))
            head.filled[head.parts - 1] = TRUE;
    }
    return (Head){0};
}

TcExtent with_semicolon(TcExtent extent)
{
    if (!extent.text)
        return extent;
    Reader reader = {extent.text->bytes, extent.end, extent.text->length};
    skip_blanks(&reader, TRUE);
    if (peek(&reader, 0) == ';')
        extent.end = reader.at + 1;
    return extent;
}

TcExtent with_arguments(TcExtent name)
{
    Reader reader = {name.text->bytes, name.start, name.text->length};
    skip_token(&reader);
    int depth = 0;
    do {
        skip_blanks(&reader, TRUE);
        depth += nesting_change(skip_token(&reader));
    } while (depth > 0 && reader.at < reader.length);
    return (TcExtent){name.text, name.start, reader.at};
}

TcExtent to_semicolon(TcExtent extent)
{
    if (!extent.text)
        return extent;
    Reader reader = {extent.text->bytes, extent.end, extent.text->length};
    for (int depth = 0; depth >= 0 && reader.at < reader.length; skip_blanks(&reader, TRUE)) {
        const char token = skip_token(&reader);
        depth += nesting_change(token);
        if (token == ';' && !depth)
            return (TcExtent){extent.text, extent.start, reader.at};
    }
    return extent;
}

GPtrArray *words_in(TcExtent extent)
{
    GPtrArray *words = g_ptr_array_new();
    Reader reader = {extent.text ? extent.text->bytes : "", extent.start, extent.end};
    for (skip_blanks(&reader, TRUE); reader.at < reader.length; skip_blanks(&reader, TRUE)) {
        const guint start = reader.at;
        if (is_word_byte(skip_token(&reader))) {
            g_autofree char *word = g_strndup(reader.bytes + start, reader.at - start);
            g_ptr_array_add(words, (gpointer)g_intern_string(word));
        }
    }
    return words;
}
