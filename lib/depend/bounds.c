#include "lib/depend/bounds.h"

#include "lib/depend/spelling.h"
#include "lib/depend/subscripts.h"

enum { DEEPEST = 16 };

typedef struct {
    char *text;
    gint64 factor;
} Term;

typedef struct {
    const TcSiteContext *context;
    TcSum *sum;
    GHashTable *loops; /* whose index has been met */
    guint depth;
} Search;

static void clear_term(gpointer term)
{
    g_free(((Term *)term)->text);
}

TcSum tc_sum_new(void)
{
    TcSum sum = {g_array_new(FALSE, FALSE, sizeof(Term)), 0, FALSE};
    g_array_set_clear_func(sum.terms, clear_term);
    return sum;
}

void tc_sum_clear(TcSum *sum)
{
    g_array_unref(sum->terms);
}

void tc_sum_add_text(TcSum *sum, const char *text, gint64 factor)
{
    for (guint i = 0; i < sum->terms->len; i++) {
        Term *term = &g_array_index(sum->terms, Term, i);
        if (!g_str_equal(term->text, text))
            continue;
        if (!(term->factor += factor))
            g_array_remove_index(sum->terms, i);
        return;
    }
    if (factor)
        g_array_append_val(sum->terms, ((Term){g_strdup(text), factor}));
}

void tc_sum_add(TcSum *sum, const TcSum *other, gint64 factor)
{
    for (guint i = 0; i < other->terms->len; i++)
        tc_sum_add_text(sum, g_array_index(other->terms, Term, i).text,
                        factor * g_array_index(other->terms, Term, i).factor);
    sum->constant += factor * other->constant;
    sum->is_loose |= other->is_loose;
}

gboolean tc_sums_are_alike(const TcSum *first, const TcSum *second)
{
    g_auto(TcSum) difference = tc_sum_new();
    tc_sum_add(&difference, first, 1);
    tc_sum_add(&difference, second, -1);
    return !difference.terms->len;
}

static void append_sign(GString *text, gint64 factor)
{
    g_string_append(text, text->len ? (factor < 0 ? " - " : " + ") : factor < 0 ? "-" : "");
}

char *tc_sum_text(const TcSum *sum)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < sum->terms->len; i++) {
        Term term = g_array_index(sum->terms, Term, i);
        append_sign(text, term.factor);
        if (ABS(term.factor) != 1)
            g_string_append_printf(text, "%" G_GINT64_FORMAT " * ", ABS(term.factor));
        g_string_append(text, term.text);
    }
    if (sum->constant || !text->len) {
        append_sign(text, sum->constant);
        g_string_append_printf(text, "%" G_GINT64_FORMAT, ABS(sum->constant));
    }
    return g_string_free(text, FALSE);
}

char *tc_greater_text(const TcSiteContext *context, const char *first, const char *second)
{
    if (!tc_context_is_fortran(context))
        return g_strdup_printf("(%s > %s ? %s : %s)", first, second, first, second);
    return tc_routine_hides(context->routine, "max")
               ? g_strdup_printf("merge(%s, %s, %s .gt. %s)", first, second, first, second)
               : g_strdup_printf("max(%s, %s)", first, second);
}

/* As one operand, with a sign. A macro may stand for a sum with no parentheses. */
static char *operand_text(const TcSiteContext *context, TcTerm term)
{
    g_autofree char *text =
        term.node->type.kind == TC_KIND_INTEGER ? tc_spell_value(context, term) : NULL;
    if (!text)
        return NULL;
    gboolean is_simple = (tc_node_is_place(term.node) || term.node->kind == TC_INQUIRY ||
                          term.node->kind == TC_CALL) &&
                         !strpbrk(text, " +*") &&
                         !g_regex_match_simple("-(?!>)", text, G_REGEX_RAW, 0);
    return g_strdup_printf(is_simple ? "%s%s" : "%s(%s)",
                           term.node->type.is_unsigned ? "(long)" : "", text);
}

gboolean tc_loop_has_jump(const TcNode *loop)
{
    TC_NODE_EACH (node, loop->children[3])
        if (node->kind == TC_GOTO || node->kind == TC_RETURN ||
            ((node->kind == TC_BREAK || node->kind == TC_CONTINUE) &&
             node->target->number <= loop->number))
            return TRUE;
    return FALSE;
}

/* Its `loop` is NULL unless the name is the index of a loop around it, which alone steps it. */
static TcLoopForm loop_of(const TcSiteContext *context, TcTerm name)
{
    for (const TcNode *node = name.node; node->parent; node = node->parent) {
        TcLoopForm form = node->parent->kind == TC_LOOP && node->position == 3
                              ? tc_loop_form(node->parent)
                              : (TcLoopForm){0};
        if (!form.loop || form.index != name.node->symbol)
            continue;
        TC_EACH (const TcNode, mention,
                 tc_analysis_mentions(context->analysis, name.frame->routine, form.index))
            if (tc_node_holds(node, mention) && tc_analysis_may_change(context->analysis, mention))
                return (TcLoopForm){0};
        gboolean is_own =
            name.frame->caller || tc_statements_hold(context->construct->whole, form.loop);
        return form.first && form.bound && form.step && is_own ? form : (TcLoopForm){0};
    }
    return (TcLoopForm){0};
}

static gboolean add_greatest(Search search, TcTerm term, gint64 factor);

static gboolean add_index(Search search, TcTerm name, gint64 factor)
{
    TcLoopForm form = loop_of(search.context, name);
    if (!form.loop)
        return FALSE;
    search.sum->is_loose |=
        !g_hash_table_add(search.loops, (gpointer)form.loop) || tc_loop_has_jump(form.loop);
    if ((factor > 0) != (form.step > 0))
        return add_greatest(search, (TcTerm){form.first, name.frame}, factor);
    gboolean reaches =
        form.comparison == TC_OP_LESS_EQUAL || form.comparison == TC_OP_GREATER_EQUAL;
    search.sum->is_loose |= ABS(form.step) != 1;
    search.sum->constant -= factor * form.offset + (reaches ? 0 : ABS(factor));
    return add_greatest(search, (TcTerm){form.bound, name.frame}, factor);
}

/* For `varying * scale`, where the sign of the scale is not known. */
static gboolean add_product(Search search, TcTerm varying, TcTerm scale, gint64 factor)
{
    g_autofree char *times = operand_text(search.context, scale);
    char *ends[2] = {NULL, NULL};
    for (int i = 0; times && i < 2; i++) {
        g_auto(TcSum) end = tc_sum_new(), signed_end = tc_sum_new();
        g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
        if (!add_greatest((Search){search.context, &end, i ? loops : search.loops, search.depth},
                          varying, i ? -factor : factor))
            break;
        tc_sum_add(&signed_end, &end, i ? -1 : 1);
        g_autofree char *text = tc_sum_text(&signed_end);
        ends[i] =
            g_str_equal(text, "0") ? g_strdup("0") : g_strdup_printf("(%s) * %s", text, times);
        search.sum->is_loose |= end.is_loose;
    }
    g_autofree char *first = ends[0], *second = ends[1],
                    *greater = second ? tc_greater_text(search.context, first, second) : NULL;
    if (greater)
        tc_sum_add_text(search.sum, greater, 1);
    return greater != NULL;
}

/* A remainder, a mask or a clamp is bounded by one of its operands. */
static gboolean add_clamped(Search search, TcTerm term, gint64 factor)
{
    TcOperator operation = term.node->operation;
    gint64 mask;
    search.sum->is_loose = TRUE;
    for (guint side = 2; side-- > 0;) {
        TcTerm operand = tc_term_child(term, side);
        if (operation == TC_OP_BIT_AND && tc_expression_value(operand.node, &mask) && mask >= 0 &&
            mask < G_MAXINT32) {
            search.sum->constant += factor > 0 ? factor * mask : 0;
            return TRUE;
        }
        if (operation == (factor > 0 ? TC_OP_MINIMUM : TC_OP_MAXIMUM) &&
            !tc_variance_of(search.context, operand))
            return add_greatest(search, operand, factor);
    }
    if (operation != TC_OP_REMAINDER || tc_variance_of(search.context, tc_term_child(term, 1)))
        return FALSE;
    if (factor < 0 && term.node->type.is_unsigned)
        return TRUE;
    search.sum->constant -= ABS(factor);
    return add_greatest(search, tc_term_child(term, 1), ABS(factor));
}

static gboolean add_binary(Search search, TcTerm term, gint64 factor)
{
    TcOperator operation = term.node->operation;
    gint64 value;
    if (operation == TC_OP_ADD || operation == TC_OP_SUBTRACT)
        return add_greatest(search, tc_term_child(term, 0), factor) &&
               add_greatest(search, tc_term_child(term, 1),
                            operation == TC_OP_ADD ? factor : -factor);
    for (guint side = 0; operation == TC_OP_MULTIPLY && side < 2; side++) {
        TcTerm scale = tc_term_child(term, side), other = tc_term_child(term, !side);
        if (tc_expression_value(scale.node, &value))
            return ABS(value) < G_MAXINT32 / ABS(factor) &&
                   (!value || add_greatest(search, other, factor * value));
        if (!tc_variance_of(search.context, scale))
            return add_product(search, other, scale, factor);
    }
    return add_clamped(search, term, factor);
}

static gboolean add_greatest(Search search, TcTerm term, gint64 factor)
{
    const TcNode *node = term.node;
    gint64 value;
    if (search.depth++ > DEEPEST ||
        (node->type.kind != TC_KIND_INTEGER && node->kind != TC_ADDRESS))
        return FALSE;
    if (tc_expression_value(node, &value)) {
        search.sum->constant += ABS(value) < G_MAXINT32 ? factor * value : 0;
        return ABS(value) < G_MAXINT32;
    }
    g_autofree char *text = node->operation == TC_OP_ADD || node->operation == TC_OP_SUBTRACT
                                ? NULL
                                : operand_text(search.context, term);
    if (text) {
        tc_sum_add_text(search.sum, text, factor);
        return TRUE;
    }
    if (node->type.is_unsigned && node->type.bytes == 1) {
        search.sum->constant += factor > 0 ? factor * G_MAXUINT8 : 0;
        return search.sum->is_loose = TRUE;
    }
    TcTerm meant = tc_term_resolve(search.context, term);
    if (meant.node != node)
        return add_greatest(search, meant, factor);
    if (node->kind == TC_UNARY && node->operation == TC_OP_NEGATE)
        return add_greatest(search, tc_term_child(term, 0), -factor);
    return node->kind == TC_NAME ? add_index(search, term, factor)
                                 : node->kind == TC_BINARY && add_binary(search, term, factor);
}

gboolean tc_sum_add_greatest(const TcSiteContext *context, TcSum *sum, TcTerm term, gint64 factor)
{
    g_autoptr(GHashTable) loops = g_hash_table_new(NULL, NULL);
    return add_greatest((Search){context, sum, loops, 0}, term, factor);
}

char *tc_trip_count(const TcSiteContext *context, TcTerm loop)
{
    TcLoopForm form = tc_loop_form(loop.node);
    if (!form.first || !form.bound || !form.step || form.comparison == TC_OP_NOT_EQUAL ||
        tc_loop_has_jump(loop.node))
        return NULL;
    TcTerm first = {form.first, loop.frame}, bound = {form.bound, loop.frame};
    TC_EACH (const TcNode, mention,
             tc_analysis_mentions(context->analysis, loop.frame->routine, form.index))
        if (tc_node_holds(loop.node->children[3], mention) &&
            tc_analysis_may_change(context->analysis, mention))
            return NULL;
    g_auto(TcSum) count = tc_sum_new();
    gint64 sign = form.step > 0 ? 1 : -1, stride = ABS(form.step);
    if (tc_variance_of(context, first) || tc_variance_of(context, bound) ||
        !tc_sum_add_greatest(context, &count, bound, sign) ||
        !tc_sum_add_greatest(context, &count, first, -sign) || count.is_loose)
        return NULL;
    count.constant +=
        (form.comparison == TC_OP_LESS_EQUAL || form.comparison == TC_OP_GREATER_EQUAL) -
        sign * form.offset + stride - 1;
    if (!count.terms->len)
        return g_strdup_printf("%" G_GINT64_FORMAT, MAX(count.constant, 0) / stride);
    g_autofree char *text = tc_sum_text(&count), *span = tc_greater_text(context, text, "0");
    return stride == 1 ? g_steal_pointer(&span)
                       : g_strdup_printf("(%s / %" G_GINT64_FORMAT ")", span, stride);
}
