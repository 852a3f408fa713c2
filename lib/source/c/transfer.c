/* Each function here both writes and reads, so that the two cannot disagree. */
#include "lib/source/c/transfer.h"

#include <string.h>

enum { FORMAT = 0x74630001, DIGIT_BITS = 6, MORE = 0x80, ALWAYS = 0x40 };

typedef struct {
    GString *output; /* NULL when reading */
    const char *input, *end;
    gboolean failed;
    TcUnit *unit;
    TcSourceTexts *source;
    GHashTable *numbers;        /* when writing: each object's place in its list, from 1 */
    GPtrArray *strings, *texts; /* that have been passed so far */
} Stream;

/* No byte of a number is zero. */
static guint64 pass_number(Stream *stream, guint64 number)
{
    if (stream->output) {
        guint64 rest = number;
        do
            g_string_append_c(stream->output,
                              (char)(ALWAYS | rest % ALWAYS | (rest >= ALWAYS ? MORE : 0)));
        while (rest >>= DIGIT_BITS);
        return number;
    }
    number = 0;
    for (guint shift = 0; stream->input < stream->end && shift < 64; shift += DIGIT_BITS) {
        const guchar byte = (guchar)*stream->input++;
        number |= (guint64)(byte % ALWAYS) << shift;
        if (!(byte & MORE))
            return number;
    }
    stream->failed = TRUE;
    return 0;
}

#define PASS(field) ((field) = (__typeof__(field))pass_number(stream, (guint64)(field)))

/* Each thing that is counted takes a byte at least. */
static guint pass_count(Stream *stream, guint count)
{
    PASS(count);
    stream->failed |= !stream->output && count > stream->end - stream->input;
    return stream->failed ? 0 : count;
}

static gpointer pass_member(Stream *stream, const GPtrArray *list, gconstpointer member)
{
    const guint64 number = pass_number(
        stream,
        stream->output ? GPOINTER_TO_UINT(g_hash_table_lookup(stream->numbers, member)) : 0);
    stream->failed |= number > list->len;
    return number && !stream->failed ? list->pdata[number - 1] : NULL;
}

static void enlist(Stream *stream, GPtrArray *list, gconstpointer member)
{
    g_ptr_array_add(list, (gpointer)member);
    if (stream->output)
        g_hash_table_insert(stream->numbers, (gpointer)member, GUINT_TO_POINTER(list->len));
}

/* What is passed for the first time is spelled out, and afterwards known by its number. */
static gboolean pass_is_new(Stream *stream, gconstpointer member)
{
    return pass_number(stream, stream->output && member &&
                                   !g_hash_table_contains(stream->numbers, member)) != 0;
}

static void pass_string(Stream *stream, const char **string)
{
    if (!pass_is_new(stream, *string)) {
        *string = pass_member(stream, stream->strings, *string);
        return;
    }
    const guint length = pass_count(stream, *string ? (guint)strlen(*string) : 0);
    if (stream->output) {
        g_string_append(stream->output, *string);
    } else {
        g_autofree char *copy = g_strndup(stream->input, length);
        *string = g_intern_string(copy);
        stream->input += length;
    }
    enlist(stream, stream->strings, *string);
}

static const TcSourceText *pass_text(Stream *stream, const TcSourceText *text)
{
    if (!pass_is_new(stream, text))
        return pass_member(stream, stream->texts, text);
    const char *path = text ? text->path : NULL;
    pass_string(stream, &path);
    const guint64 length = pass_number(stream, text ? text->length : 0);
    if (!stream->output)
        text = path ? tc_source_texts_get(stream->source, path) : NULL;
    stream->failed |= !text || text->length != length;
    enlist(stream, stream->texts, text);
    return text;
}

static void pass_extent(Stream *stream, TcExtent *extent)
{
    extent->text = pass_text(stream, extent->text);
    PASS(extent->start);
    PASS(extent->end);
}

static void pass_extents(Stream *stream, GArray *extents)
{
    const guint count = pass_count(stream, extents->len);
    for (guint i = 0; i < count; i++) {
        if (!stream->output)
            g_array_append_vals(extents, &(TcExtent){0}, 1);
        pass_extent(stream, &g_array_index(extents, TcExtent, i));
    }
}

static void pass_symbols(Stream *stream, GPtrArray *symbols)
{
    g_ptr_array_set_size(symbols, (gint)pass_count(stream, symbols->len));
    for (guint i = 0; i < symbols->len; i++)
        symbols->pdata[i] = pass_member(stream, stream->unit->all_symbols, symbols->pdata[i]);
}

static void pass_type(Stream *stream, TcType *type)
{
    PASS(type->kind);
    PASS(type->rank);
    PASS(type->is_unsigned);
    PASS(type->bytes);
    PASS(type->is_container);
}

static void pass_symbol(Stream *stream, TcSymbol *symbol)
{
    pass_string(stream, &symbol->name);
    pass_string(stream, &symbol->key);
    pass_string(stream, &symbol->spelling);
    PASS(symbol->bytes);
    PASS(symbol->duration);
    PASS(symbol->flags);
    pass_type(stream, &symbol->type);
    symbol->owner = pass_member(stream, stream->unit->routines, symbol->owner);
    symbol->scope = pass_member(stream, stream->unit->all_nodes, symbol->scope);
    pass_extent(stream, &symbol->name_at);
    pass_extents(stream, symbol->declarations);
}

static void pass_node(Stream *stream, TcNode *node)
{
    const TcUnit *unit = stream->unit;
    PASS(node->operation);
    PASS(node->flags);
    PASS(node->value);
    pass_type(stream, &node->type);
    pass_extent(stream, &node->extent);
    pass_string(stream, &node->text);
    pass_string(stream, &node->name);
    node->symbol = pass_member(stream, unit->all_symbols, node->symbol);
    node->target = pass_member(stream, unit->all_nodes, node->target);
    node->callee = pass_member(stream, unit->routines, node->callee);
    if (node->kind == TC_LOOP) {
        PASS(node->loop->style);
        pass_extent(stream, &node->loop->header);
    }
    const guint count = pass_count(stream, node->count);
    for (guint i = 0; i < count; i++) {
        TcNode *child =
            pass_member(stream, unit->all_nodes, stream->output ? node->children[i] : NULL);
        if (child && !stream->output)
            tc_node_append(node, child);
    }
}

static void pass_routine(Stream *stream, TcRoutine *routine)
{
    pass_string(stream, &routine->name);
    pass_string(stream, &routine->key);
    PASS(routine->flags);
    PASS(routine->dialect);
    pass_extent(stream, &routine->extent);
    routine->host = pass_member(stream, stream->unit->routines, routine->host);
    routine->body = pass_member(stream, stream->unit->all_nodes, routine->body);
    pass_symbols(stream, routine->parameters);
    pass_symbols(stream, routine->symbols);
}

static void pass_errors(Stream *stream, GArray *errors)
{
    const guint count = pass_count(stream, errors->len);
    for (guint i = 0; i < count; i++) {
        if (!stream->output)
            g_array_append_vals(errors, &(TcParseError){0}, 1);
        TcParseError *error = &g_array_index(errors, TcParseError, i);
        pass_string(stream, &error->file);
        pass_string(stream, &error->message);
        PASS(error->line);
        PASS(error->is_fatal);
    }
}

/* They refer to each other, so all exist before any is filled. */
static void pass_objects(Stream *stream)
{
    TcUnit *unit = stream->unit;
    const GPtrArray *const lists[] = {unit->routines, unit->all_symbols, unit->all_nodes};
    for (gsize which = 0; which < G_N_ELEMENTS(lists); which++) {
        const GPtrArray *list = lists[which];
        const guint count = pass_count(stream, list->len);
        for (guint i = 0; i < count; i++) {
            TcNodeKind kind = stream->output && list == unit->all_nodes
                                  ? ((TcNode *)list->pdata[i])->kind
                                  : TC_EMPTY;
            PASS(kind);
            if (stream->output)
                g_hash_table_insert(stream->numbers, list->pdata[i], GUINT_TO_POINTER(i + 1));
            else if (list == unit->routines)
                tc_routine_new(unit, NULL, TC_DIALECT_C);
            else if (list == unit->all_symbols)
                tc_symbol_new(unit, NULL);
            else
                tc_node_new(unit, kind, (TcExtent){0});
        }
    }
}

static gboolean pass_unit(Stream *stream)
{
    TcUnit *unit = stream->unit;
    g_autoptr(GPtrArray) strings = g_ptr_array_new(), texts = g_ptr_array_new();
    stream->strings = strings;
    stream->texts = texts;
    if (pass_number(stream, FORMAT) != FORMAT)
        return FALSE;
    pass_objects(stream);
    for (guint i = 0; i < unit->routines->len; i++)
        pass_routine(stream, unit->routines->pdata[i]);
    for (guint i = 0; i < unit->all_symbols->len; i++)
        pass_symbol(stream, unit->all_symbols->pdata[i]);
    for (guint i = 0; i < unit->all_nodes->len; i++)
        pass_node(stream, unit->all_nodes->pdata[i]);
    pass_symbols(stream, unit->globals);
    pass_errors(stream, unit->errors);
    pass_extents(stream, unit->skipped);
    g_ptr_array_set_size(unit->texts, (gint)pass_count(stream, unit->texts->len));
    for (guint i = 0; i < unit->texts->len; i++)
        unit->texts->pdata[i] = (gpointer)pass_text(stream, unit->texts->pdata[i]);
    return !stream->failed;
}

char *tc_unit_encode(const TcUnit *unit)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    Stream stream = {.output = g_string_new(NULL), .unit = (TcUnit *)unit, .numbers = numbers};
    pass_unit(&stream);
    return g_string_free(stream.output, FALSE);
}

gboolean tc_unit_decode(TcUnit *unit, const char *encoded, TcSourceTexts *texts)
{
    Stream stream = {
        .input = encoded, .end = encoded + strlen(encoded), .unit = unit, .source = texts};
    if (!pass_unit(&stream))
        return FALSE;
    for (guint i = 0; i < unit->routines->len; i++)
        tc_routine_number(unit->routines->pdata[i]);
    return TRUE;
}
