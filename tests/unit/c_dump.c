#include "tests/unit/c_dump.h"

#include "lib/source/c/parse.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

static const char *const kinds[] = {
    "_",        "block",   "declare", "if",       "loop",    "switch",  "case",
    "label",    "goto",    "break",   "continue", "return",  "try",     "catch",
    "annotate", "omp",     "opaque",  "name",     "[]",      ".",       "*",
    "constant", "section", "&",       "",         "",        "?",       "convert",
    "=",        "call",    "closure", "throw",    "inquiry", "compound"};
G_STATIC_ASSERT(G_N_ELEMENTS(kinds) == TC_COMPOUND + 1);

static const char *const operators[] = {
    "",    "+",   "-", "mul", "/", "%",  "bitand", "|",  "^", "&&",  "||", "eqv", "neqv",
    "max", "min", "<", "<=",  ">", ">=", "==",     "!=", ",", "neg", "!",  ""};
G_STATIC_ASSERT(G_N_ELEMENTS(operators) == TC_OP_OTHER + 1);

static const struct {
    guint flag;
    const char *word;
} flag_words[] = {{TC_NODE_DEFAULT, "default"},      {TC_NODE_READ_ONLY, "ro"},
                  {TC_NODE_WRITE_ONLY, "wo"},        {TC_NODE_POSTFIX, "post"},
                  {TC_NODE_INDIRECT, "indirect"},    {TC_NODE_LIBRARY, "lib"},
                  {TC_NODE_STATELESS, "pure"},       {TC_NODE_INPUT, "in"},
                  {TC_NODE_OUTPUT, "out"},           {TC_NODE_STOPS, "stops"},
                  {TC_NODE_ALLOCATES, "allocates"},  {TC_NODE_FREES, "frees"},
                  {TC_NODE_RANDOM_ACCESS, "random"}, {TC_NODE_ON_STACK, "stack"}};

static void append_node(GString *text, const TcNode *node)
{
    const gboolean is_leaf =
        node->kind == TC_NAME || node->kind == TC_CONSTANT || node->kind == TC_EMPTY;
    if (node->flags & TC_NODE_EVALUATED)
        g_string_append_printf(text, "%" G_GINT64_FORMAT, node->value);
    else if (is_leaf)
        g_string_append(text, node->text ? node->text : "_");
    else if (node->kind == TC_BLOCK)
        g_string_append_c(text, '{');
    else
        g_string_append_printf(text, "(%s%s%s", operators[node->operation],
                               node->operation == TC_OP_OTHER ? node->text : "", kinds[node->kind]);
    for (gsize i = 0; i < G_N_ELEMENTS(flag_words); i++)
        if (node->flags & flag_words[i].flag)
            g_string_append_printf(text, ":%s", flag_words[i].word);
    if (is_leaf)
        return;
    if (node->symbol || (node->text && node->operation != TC_OP_OTHER))
        g_string_append_printf(text, " %s", node->symbol ? node->symbol->name : node->text);
    if (node->kind == TC_ANNOTATION && node->name)
        g_string_append_printf(text, " %s", node->name);
    for (guint i = 0; i < node->count; i++) {
        if (i || node->kind != TC_BLOCK)
            g_string_append_c(text, ' ');
        append_node(text, node->children[i]);
    }
    g_string_append_c(text, node->kind == TC_BLOCK ? '}' : ')');
}

char *dump_node(const TcNode *node)
{
    GString *text = g_string_new(NULL);
    append_node(text, node);
    return g_string_free(text, FALSE);
}

void use_built_parser(void)
{
    g_autofree char *self = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *path = g_canonicalize_filename("../../../" TC_C_PARSER_FILE, self);
    tc_c_parser_set_path(path);
}

static char *scratch;
static GPtrArray *parsed;
static TcSourceTexts *parsed_texts;

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int kind, G_GNUC_UNUSED struct FTW *walk)
{
    return remove(path);
}

static void remove_scratch(void)
{
    enum { DESCRIPTORS = 8 };
    nftw(scratch, remove_entry, DESCRIPTORS, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_directory(void)
{
    if (!scratch) {
        g_autofree char *made = g_dir_make_tmp("threadcast-XXXXXX", NULL);
        scratch = realpath(made, NULL);
        atexit(remove_scratch);
    }
    return scratch;
}

const char *write_scratch(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(scratch_directory(), name, NULL),
                    *home = g_path_get_dirname(path);
    g_mkdir_with_parents(home, 0700);
    g_file_set_contents(path, text, -1, NULL);
    return g_intern_string(path);
}

const TcUnit *parse_text(const char *name, const char *text, const char *flags)
{
    g_clear_pointer(&parsed, g_ptr_array_unref);
    g_clear_pointer(&parsed_texts, tc_source_texts_free);
    use_built_parser();
    g_auto(GStrv) words = g_strsplit(flags, " ", -1);
    const char *path = write_scratch(name, text);
    g_autoptr(TcCompilation) compilation =
        tc_compilation_new(path, scratch, (const char *const *)words,
                           g_str_has_suffix(name, ".c") ? TC_DIALECT_C : TC_DIALECT_CXX, NULL);
    g_autoptr(GPtrArray) compilations = g_ptr_array_new();
    g_ptr_array_add(compilations, compilation);
    parsed_texts = tc_source_texts_new();
    parsed = tc_c_parse(compilations, parsed_texts);
    return parsed->pdata[0];
}

const TcRoutine *routine_named(const TcUnit *unit, const char *name)
{
    for (guint i = unit->routines->len; i--;)
        if (g_str_equal(((TcRoutine *)unit->routines->pdata[i])->name, name))
            return unit->routines->pdata[i];
    return NULL;
}
