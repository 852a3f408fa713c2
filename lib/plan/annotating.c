#include "lib/plan/annotating.h"

#include "lib/base/each.h"
#include "lib/source/lines.h"
#include "lib/source/loop_advice.h"
#include "lib/source/trips.h"

static gboolean is_fortran(const TcHotLoop *loop)
{
    return tc_dialect_is_fortran(loop->routine->dialect);
}

static TcPlacement *place(const TcHotLoop *loop)
{
    return tc_place_one_loop(loop->routine, loop->node, &(TcObstacle){0});
}

TcObstacle tc_hot_loop_obstacle(const TcHotLoop *loop)
{
    return tc_loop_obstacle(loop->routine, loop->node);
}

gboolean tc_hot_loops_share_end(const TcHotLoop *outer, const TcHotLoop *inner)
{
    return outer->routine == inner->routine && inner->node->loop->shares_label &&
           inner->node->loop->last.start == outer->node->loop->last.start;
}

static void insert_like(GPtrArray *edits, const TcHotLoop *loop, TcExtent model, TcAnchor anchor,
                        TcEditRank rank, const char *code)
{
    g_autofree char *indent = tc_extent_indent(model);
    g_auto(TcLines) lines = tc_lines(loop->routine->dialect, indent);
    tc_lines_code(&lines, "%s", code);
    g_ptr_array_add(edits,
                    tc_edit_insert(tc_hot_loop_file(loop), anchor, tc_lines_finish(&lines),
                                   loop->routine->dialect == TC_DIALECT_FIXED ? "      " : indent,
                                   rank));
}

G_GNUC_PRINTF(5, 6)
static void insert(GPtrArray *edits, const TcHotLoop *loop, TcAnchor anchor, TcEditRank rank,
                   const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *code = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    insert_like(edits, loop, loop->node->extent, anchor, rank, code);
}

/* A file that is included inside a routine is no place for it. */
static gboolean needs_header(const TcHotLoop *loop, const TcSourceText *text, TcMarking marking)
{
    if (marking == TC_MARK_TO_KEEP && loop->routine->extent.text)
        return text == loop->routine->extent.text;
    return text == loop->node->extent.text || g_str_equal(text->path, loop->routine->unit->path);
}

/* In a file that is kept, it goes below the comments that open the file. */
static void include_header(GPtrArray *edits, const TcSourceText *text, TcMarking marking)
{
    guint start = g_str_has_prefix(text->bytes, "\xef\xbb\xbf") ? 3 : 0;
    if (marking == TC_MARK_TO_KEEP) {
        if (!tc_text_lacks_header(text))
            return;
        start = tc_opening_comments_end(text, start);
    }
    g_ptr_array_add(edits,
                    tc_edit_insert(text->path,
                                   (TcAnchor){start, tc_source_text_line(text, start), FALSE},
                                   "#include <advisor-annotate.h>\n", "", TC_RANK_DECLARATION));
}

/* Has the site go around the loop's directives, in place of the edits that set them aside. */
static void keep_directives(const TcHotLoop *loop, TcPlacement *placement)
{
    const TcSourceText *text = loop->node->extent.text;
    guint line = tc_line_above_directives(text, placement->line);
    if (line == placement->line || placement->before.splits_line)
        return;
    placement->before = (TcAnchor){tc_source_text_line_start(text, line), line, FALSE};
    g_ptr_array_set_size(placement->rewrites, 0);
    line = is_fortran(loop) ? tc_line_below_end_directive(text, placement->after.line) : 0;
    if (line > placement->after.line)
        placement->after = (TcAnchor){tc_source_text_line_start(text, line), line, FALSE};
}

/* A pragma must stay next to its loop. */
static TcAnchor above_pragmas(const TcNode *node)
{
    const TcNode *before = tc_node_preceding(node);
    gboolean has_simd = before && before->kind == TC_DIRECTIVE &&
                        g_regex_match_simple("^\\s*simd", before->text, G_REGEX_RAW, 0);
    TcAnchor anchor = tc_anchor_before(has_simd ? before->extent : node->extent);
    const TcSourceText *text = node->extent.text;
    while (!anchor.splits_line && anchor.line > 1) {
        guint start = tc_source_text_line_start(text, anchor.line - 1);
        g_autofree char *line = tc_extent_copy_text((TcExtent){text, start, anchor.offset});
        if (!g_regex_match_simple("^\\s*#\\s*pragma\\s+(?!omp)", line, G_REGEX_RAW, 0))
            break;
        anchor = (TcAnchor){start, anchor.line - 1, FALSE};
    }
    return anchor;
}

static gboolean lacks_braces(const TcHotLoop *loop)
{
    return !is_fortran(loop) && loop->node->children[3]->flags & TC_NODE_IMPLICIT;
}

static TcAnchor body_start(const TcHotLoop *loop)
{
    TcExtent opening = loop->node->loop->header, body = loop->node->children[3]->extent;
    if (!is_fortran(loop) && !lacks_braces(loop))
        opening = (TcExtent){body.text, body.start, body.start + 1};
    return tc_anchor_after(opening, is_fortran(loop));
}

static void brace_body(const TcHotLoop *loop, GPtrArray *edits)
{
    guint end = loop->node->loop->header.end;
    g_ptr_array_add(edits, tc_edit_replace((TcExtent){loop->node->extent.text, end, end}, " {"));
    ((TcEdit *)edits->pdata[edits->len - 1])->rank = TC_RANK_DECLARATION;
    insert(edits, loop, tc_anchor_after(loop->node->extent, FALSE), TC_RANK_END, "}");
}

static gboolean has_short_iterations(const TcHotLoop *loop)
{
    TC_NODE_EACH (node, loop->node->children[3])
        if (node->kind == TC_LOOP || node->kind == TC_LABEL ||
            (node->kind == TC_CALL && !(node->flags & TC_NODE_STATELESS) && loop->inner->len))
            return FALSE;
    return !loop->inner->len;
}

/* What a line at the start of the body is indented like. */
static TcExtent body_model(const TcHotLoop *loop)
{
    TC_NODE_EACH (node, loop->node->children[3])
        if (node->kind != TC_BLOCK && node->kind != TC_LABEL &&
            node->extent.text == loop->node->extent.text)
            return node->extent.start >= loop->node->loop->header.end ? node->extent
                                                                      : loop->node->extent;
    return loop->node->extent;
}

static void add_task(const TcHotLoop *loop, TcExtent model, TcAnchor anchor, TcEditRank rank,
                     GPtrArray *edits)
{
    g_autofree char *code = g_strdup_printf(is_fortran(loop) ? "call annotate_iteration_task('%s')"
                                                             : "ANNOTATE_ITERATION_TASK(%s);",
                                            loop->name);
    insert_like(edits, loop, model, anchor, rank, code);
}

void tc_annotate(const TcHotLoop *loop, TcMarking marking, GPtrArray *edits)
{
    TcPlacement *placement = place(loop);
    if (marking == TC_MARK_TO_KEEP)
        keep_directives(loop, placement);
    gboolean is_site_only = marking == TC_MARK_SITE_ONLY;
    TcAnchor before = is_fortran(loop) || is_site_only || marking == TC_MARK_TO_KEEP
                          ? placement->before
                          : above_pragmas(loop->node);
    g_autofree char *trips = marking == TC_MARK_FOR_TIMING && has_short_iterations(loop)
                                 ? tc_trips_text(loop->routine, loop->node)
                                 : NULL;
    if (is_fortran(loop)) {
        insert(edits, loop, before, TC_RANK_START_OUTER, "call annotate_site_begin('%s')",
               loop->name);
    } else {
        TC_EACH (const TcSourceText, text, loop->routine->unit->texts)
            if (needs_header(loop, text, marking))
                include_header(edits, text, marking);
        insert(edits, loop, before, TC_RANK_START_OUTER, "%sANNOTATE_SITE_BEGIN(%s);",
               loop->node->parent->flags & TC_NODE_IMPLICIT ? "{ " : "", loop->name);
    }
    if (trips) {
        add_task(loop, loop->node->extent, before, TC_RANK_START, edits);
        insert(edits, loop, before, TC_RANK_START_INNER,
               is_fortran(loop) ? "call annotate_aggregate_task(%s)"
                                : "ANNOTATE_AGGREGATE_TASK(%s);",
               trips);
    } else if (!is_site_only) {
        if (lacks_braces(loop))
            brace_body(loop, edits);
        add_task(loop, marking == TC_MARK_TO_KEEP ? body_model(loop) : loop->node->extent,
                 body_start(loop), TC_RANK_END_STATEMENT, edits);
    }
    TcEditRank last = is_site_only ? TC_RANK_END_OUTER : TC_RANK_END;
    if (is_fortran(loop))
        insert(edits, loop, placement->after, last, "call annotate_site_end()");
    else
        insert(edits, loop, placement->after, last, "ANNOTATE_SITE_END();%s",
               loop->node->parent->flags & TC_NODE_IMPLICIT ? " }" : "");
    if (is_fortran(loop) && !is_site_only)
        tc_records_add_copies(edits, placement->rewrites);
    tc_record_free(placement);
}

static int last_first(gconstpointer first, gconstpointer second)
{
    guint a = (*(const TcHotLoop *const *)first)->node->extent.start,
          b = (*(const TcHotLoop *const *)second)->node->extent.start;
    return (a < b) - (a > b);
}

/* An inner loop is annotated first, so that it also ends first. */
GPtrArray *tc_annotate_all(const GPtrArray *loops, TcMarking marking)
{
    GPtrArray *edits = tc_records_new();
    g_autoptr(GPtrArray) order = g_ptr_array_new();
    g_ptr_array_extend(order, (GPtrArray *)loops, NULL, NULL);
    g_ptr_array_sort(order, last_first);
    TC_EACH (const TcHotLoop, loop, order)
        tc_annotate(loop, marking, edits);
    return edits;
}

void tc_annotation_bequeath(const TcHotLoop *loop, gboolean adds_to_body, TcPlacement *placement)
{
    TcPlacement *own = place(loop);
    placement->needs_braces |= own->needs_braces;
    placement->after = own->after;
    g_ptr_array_set_size(placement->to_hide_task, 0);
    placement->vectors.keeps_task = FALSE;
    if (is_fortran(loop)) {
        placement->before = own->before;
        tc_records_add_copies(placement->rewrites, own->rewrites);
        g_free(placement->simd);
        placement->simd = g_strdup(own->simd);
    }
    if (lacks_braces(loop) && adds_to_body)
        brace_body(loop, placement->rewrites);
    tc_record_free(own);
}
