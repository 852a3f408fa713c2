#include "lib/depend/coverage.h"

#include "lib/binary/compilations.h"

typedef struct {
    const TcReached *reached;
    guint column;
} Instruction;

struct TcCoverage {
    const TcCheckedSite *site;
    TcAnalysis *analysis;
    GHashTable *files; /* from a TcSourceText to a table from a line to an array of Instruction */
};

static GHashTable *files_new(void)
{
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
}

static void add(GHashTable *files, TcAnalysis *analysis, TcCodePlace code, const TcReached *reached)
{
    Instruction instruction = {reached, 0};
    guint line = 0;
    const char *file =
        code.module && code.module->binary
            ? tc_binary_position(code.module->binary, code.address, &line, &instruction.column)
            : NULL;
    gconstpointer text =
        file ? tc_source_texts_get(tc_program_texts(tc_analysis_program(analysis)), file) : NULL;
    if (!text)
        return;
    GHashTable *lines = g_hash_table_lookup(files, text);
    if (!lines)
        g_hash_table_insert(
            files, (gpointer)text,
            lines = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref));
    GArray *on_line = g_hash_table_lookup(lines, GUINT_TO_POINTER(line));
    if (!on_line)
        g_hash_table_insert(lines, GUINT_TO_POINTER(line),
                            on_line = g_array_new(FALSE, FALSE, sizeof instruction));
    if (reached)
        g_array_append_val(on_line, instruction);
}

TcCoverage *tc_coverage_new(const TcCheckedSite *site, TcAnalysis *analysis)
{
    TcCoverage *coverage = g_new(TcCoverage, 1);
    *coverage = (TcCoverage){site, analysis, files_new()};
    for (guint i = 0; i < site->reached->len; i++) {
        const TcReached *reached = &g_array_index(site->reached, TcReached, i);
        add(coverage->files, analysis, reached->code, reached);
    }
    return coverage;
}

void tc_coverage_free(TcCoverage *coverage)
{
    g_hash_table_unref(coverage->files);
    g_free(coverage);
}

static const GArray *on_line(GHashTable *files, const TcSourceText *text, guint line)
{
    GHashTable *lines = g_hash_table_lookup(files, text);
    return lines ? g_hash_table_lookup(lines, GUINT_TO_POINTER(line)) : NULL;
}

static gboolean has_lines(GHashTable *files, TcExtent extent)
{
    for (guint line = tc_extent_first_line(extent); line <= tc_extent_last_line(extent); line++)
        if (on_line(files, extent.text, line))
            return TRUE;
    return FALSE;
}

gboolean tc_coverage_has_lines(const TcCoverage *coverage, TcExtent extent)
{
    return has_lines(coverage->files, extent);
}

/* Whether code that can run without it ends on its first line, or starts on its last. */
static gboolean shares_line(const TcNode *statement)
{
    for (const TcNode *node = statement; node->parent; node = node->parent) {
        const TcNode *parent = node->parent;
        if (parent->kind == TC_LOOP && node->position == 3 &&
            parent->loop->style <= TC_LOOP_WHILE && !(statement->flags & TC_NODE_FROM_MACRO) &&
            tc_extent_last_line(parent->loop->header) >= tc_extent_first_line(statement->extent))
            return TRUE;
        /* gfortran puts the test of a string on the last case's line. */
        if (parent->kind == TC_SWITCH && parent->children[0]->type.kind == TC_KIND_CHARACTER)
            return node->position > 0;
        if ((parent->kind == TC_IF || parent->kind == TC_SWITCH) && node->position)
            return tc_extent_last_line(parent->children[0]->extent) >=
                       tc_extent_first_line(statement->extent) ||
                   (node->position == 2 && tc_extent_last_line(parent->children[1]->extent) >=
                                               tc_extent_first_line(statement->extent));
    }
    return FALSE;
}

static gboolean is_symbol_of(const char *symbol, const TcNode *call)
{
    return call->flags & TC_NODE_INDIRECT
               ? !symbol[0]
               : call->name && strncmp(symbol, call->name, strcspn(call->name, "@")) == 0;
}

/* gfortran calls its library for strings and powers too. */
static gboolean has_test_that_calls(const TcNode *statement)
{
    const TcNode *branch = statement;
    while (branch && branch->kind != TC_IF && branch->kind != TC_SWITCH)
        branch = branch->parent;
    if (!branch)
        return FALSE;
    TC_NODE_EACH (node, branch->children[0])
        if (node->kind == TC_CALL || node->type.kind == TC_KIND_CHARACTER ||
            (node->kind == TC_BINARY && g_strcmp0(node->text, "**") == 0))
            return TRUE;
    return FALSE;
}

static gboolean is_made_by(const char *symbol, const TcNode *call, TcDialect dialect)
{
    if (!tc_dialect_is_fortran(dialect) || !has_test_that_calls(call) || is_symbol_of(symbol, call))
        return TRUE;
    return call->flags & TC_NODE_LIBRARY ? g_str_has_prefix(symbol, "_gfortran_st_")
                                         : call->text && g_str_has_prefix(symbol, call->text) &&
                                               symbol[strlen(call->text)] == '.';
}

/* gfortran's columns do not tell an IF from its action, so there the kind of instruction must. */
static gboolean belongs_to(const Instruction *instruction, guint line, const TcNode *statement,
                           TcDialect dialect)
{
    TcCodePlace code = instruction->reached->code;
    guint offset =
        tc_source_text_line_start(statement->extent.text, line) + instruction->column - 1;
    if (!tc_dialect_is_fortran(dialect) && instruction->column &&
        !(statement->flags & TC_NODE_FROM_MACRO))
        return offset >= statement->extent.start && offset < statement->extent.end;
    if (statement->kind == TC_CALL) {
        const char *symbol = tc_binary_called_at(code.module->binary, code.address);
        return symbol && is_made_by(symbol, statement, dialect);
    }
    const TcNode *target = statement->kind == TC_ASSIGN ? statement->children[0] : NULL;
    return !target || instruction->reached->stores_outside_frame;
}

static gboolean has_instruction(const TcCoverage *coverage, const TcNode *statement,
                                TcDialect dialect)
{
    TcExtent extent = statement->extent;
    for (guint line = tc_extent_first_line(extent); line <= tc_extent_last_line(extent); line++) {
        const GArray *instructions = on_line(coverage->files, extent.text, line);
        for (guint i = 0; instructions && i < instructions->len; i++)
            if (belongs_to(&g_array_index(instructions, Instruction, i), line, statement, dialect))
                return TRUE;
    }
    return FALSE;
}

/* Whether its statement's lines have a call of that symbol. */
static gboolean has_call(const TcCoverage *coverage, const TcNode *call)
{
    TcExtent extent = tc_node_statement(call)->extent;
    for (guint line = tc_extent_first_line(extent); line <= tc_extent_last_line(extent); line++) {
        const GArray *instructions = on_line(coverage->files, extent.text, line);
        for (guint i = 0; instructions && i < instructions->len; i++) {
            TcCodePlace code = g_array_index(instructions, Instruction, i).reached->code;
            const char *symbol = tc_binary_called_at(code.module->binary, code.address);
            if (symbol && is_symbol_of(symbol, call))
                return TRUE;
        }
    }
    return FALSE;
}

/* As in `a(i) = 1; if (x) a(i) = 2`, where nothing tells the two stores apart. */
static gboolean follows_on_line(const TcNode *statement)
{
    const TcNode *branch = statement;
    while (branch && branch->kind != TC_IF)
        branch = branch->parent;
    const TcNode *before = branch ? tc_node_preceding(branch) : NULL;
    return before && before->kind != TC_LABEL && before->extent.text == statement->extent.text &&
           tc_extent_last_line(before->extent) == tc_extent_first_line(statement->extent);
}

/* MERGE need not evaluate the value that it does not choose. */
static gboolean is_merged(const TcNode *node)
{
    gboolean is_element = (node->kind == TC_ADDRESS ? node->children[0] : node)->kind == TC_ELEMENT;
    for (; is_element && node->parent && !tc_node_is_statement(node); node = node->parent)
        if (node->parent->kind == TC_CALL && node->position < 2 &&
            g_strcmp0(node->parent->text, "merge") == 0)
            return TRUE;
    return FALSE;
}

static gboolean has_node(const TcCoverage *coverage, TcTerm term)
{
    const TcRoutine *routine = term.frame->routine;
    const TcNode *node = term.node, *statement = tc_node_statement(node), *call = term.frame->call;
    gboolean is_fortran = tc_dialect_is_fortran(routine->dialect);
    if (is_fortran && statement->parent && statement->parent->kind == TC_LOOP &&
        statement->position != 3)
        return has_lines(coverage->files, statement->parent->extent);
    if (is_fortran &&
        (is_merged(node) || (statement->kind == TC_ASSIGN && follows_on_line(statement))))
        return FALSE;
    if (node->kind == TC_CALL && (node->name || node->flags & TC_NODE_INDIRECT) && !is_fortran &&
        (tc_flow_may_skip(node) || (node->flags & TC_NODE_FROM_MACRO && shares_line(statement))))
        return has_call(coverage, node);
    if (!is_fortran && tc_flow_may_skip(node) && tc_place_may_change(node) &&
        node->parent->kind == TC_ASSIGN)
        return has_instruction(coverage, node->parent, routine->dialect);
    if (!is_fortran && tc_flow_may_skip(node) && node->kind == TC_ELEMENT &&
        !(node->flags & TC_NODE_FROM_MACRO))
        return has_instruction(coverage, node, routine->dialect);
    /* The log has no instruction that leaves memory alone, as an empty asm does. */
    const TcNode *before = node->kind == TC_OPAQUE ? tc_node_preceding(statement) : NULL;
    if (before && before->kind != TC_IF && before->kind != TC_LABEL && before->kind != TC_CASE &&
        has_lines(coverage->files, before->extent))
        return TRUE;
    /* A statement function, and a routine that the compiler must inline, may have no lines. */
    if (statement == tc_node_unwrap(routine->body) && call && !(call->flags & TC_NODE_INDIRECT))
        return TRUE;
    return !statement->extent.text ||
           (shares_line(statement) ? has_instruction(coverage, statement, routine->dialect)
                                   : has_lines(coverage->files, statement->extent));
}

gboolean tc_coverage_has(const TcCoverage *coverage, TcTerm term)
{
    for (; term.frame && term.node; term = (TcTerm){term.frame->call, term.frame->caller})
        if (!has_node(coverage, term))
            return FALSE;
    return TRUE;
}

/* A static function's key has its file, and an internal procedure's symbol has a number. */
const TcRoutine *tc_routine_of(TcAnalysis *analysis, const TcFunction *function)
{
    TcProgram *program = tc_analysis_program(analysis);
    const char *file = function && function->symbol && function->has_debug_info
                           ? tc_binary_compilation_at(function->binary, function->entry)
                           : NULL;
    const TcUnit *unit = file ? tc_program_unit(program, file) : NULL;
    if (!unit)
        return NULL;
    g_autofree char *key = g_strconcat(function->symbol, "@", file, NULL);
    const TcRoutine *found = tc_program_routine(program, key);
    found = found ? found : tc_program_routine(program, function->symbol);
    guint line = 0;
    tc_binary_position(function->binary, function->entry, &line, &(guint){0});
    for (guint i = 0; !found && i < unit->routines->len; i++) {
        const TcRoutine *routine = unit->routines->pdata[i];
        if (line >= tc_extent_first_line(routine->extent) &&
            line <= tc_extent_last_line(routine->extent) &&
            g_str_has_prefix(function->symbol, routine->name))
            found = routine;
    }
    return found;
}

GPtrArray *tc_coverage_targets(const TcNode *call, gpointer data)
{
    const TcCoverage *coverage = data;
    GPtrArray *targets = g_ptr_array_new();
    TcExtent extent = tc_node_statement(call)->extent;
    for (guint line = tc_extent_first_line(extent); line <= tc_extent_last_line(extent); line++) {
        const GArray *instructions = on_line(coverage->files, extent.text, line);
        for (guint i = 0; instructions && i < instructions->len; i++) {
            const TcFunction *function =
                tc_code_function(g_array_index(instructions, Instruction, i).reached->target);
            const TcRoutine *routine = tc_routine_of(coverage->analysis, function);
            if (routine && !g_ptr_array_find(targets, routine, NULL))
                g_ptr_array_add(targets, (gpointer)routine);
        }
    }
    return targets;
}

gboolean tc_coverage_has_anywhere(const TcCoverage *coverage, const TcNode *node)
{
    enum { SHORTEST_STATEMENT_BYTES = 4 };
    const TcCheckedModule *module = coverage->site->begin.module;
    GHashTable *files = tc_analysis_recall(coverage->analysis, module, module->code);
    if (!files) {
        files = files_new();
        tc_analysis_remember(coverage->analysis, module, module->code, files,
                             (GDestroyNotify)g_hash_table_unref);
        for (guint i = 0; i < module->code->len; i++) {
            TcCodeRange range = g_array_index(module->code, TcCodeRange, i);
            for (; range.low < range.high; range.low += SHORTEST_STATEMENT_BYTES)
                add(files, coverage->analysis, (TcCodePlace){module, range.low}, NULL);
        }
    }
    const TcNode *statement = tc_node_statement(node);
    return !shares_line(statement) && !tc_flow_may_skip(node) &&
           has_lines(files, statement->extent);
}

gboolean tc_coverage_has_all_instances(const TcCoverage *coverage, const TcRoutine *routine)
{
    if (!(routine->flags & TC_ROUTINE_INSTANCE))
        return TRUE;
    const TcCheckedModule *module = coverage->site->begin.module;
    const TcFunction *own = tc_code_function(coverage->site->begin);
    g_autoptr(GHashTable) ran = g_hash_table_new(NULL, NULL);
    guint own_line = 0, own_column = 0, instances = 0;
    const char *own_file =
        own ? tc_binary_position(module->binary, own->entry, &own_line, &own_column) : NULL;
    for (guint i = 0; own_file && i < module->code->len; i++) {
        const TcFunction *function = tc_code_function(
            (TcCodePlace){module, g_array_index(module->code, TcCodeRange, i).low});
        guint line = 0, column = 0;
        if (function &&
            g_strcmp0(tc_binary_position(module->binary, function->entry, &line, &column),
                      own_file) == 0 &&
            line == own_line && column == own_column)
            g_hash_table_add(ran, (gpointer)function);
    }
    TC_EACH (const TcRoutine, other, routine->unit->routines)
        instances += other->flags & TC_ROUTINE_INSTANCE &&
                     other->extent.text == routine->extent.text &&
                     other->extent.start == routine->extent.start;
    return !own_file || g_hash_table_size(ran) >= instances;
}
