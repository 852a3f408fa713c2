/* What the source alone says of a loop's variables. */
#include "lib/depend/exposure.h"
#include "lib/depend/induction.h"
#include "lib/depend/sections.h"
#include "lib/depend/selection.h"
#include "lib/depend/subscripts.h"
#include "lib/depend/update.h"
#include "tests/unit/c_dump.h"

#include <criterion/criterion.h>

static TcProgram *program;
static TcAnalysis *analysis;
static TcSiteShape shape;
static TcSiteContext context;

static void forget(void)
{
    if (!program)
        return;
    tc_site_context_clear(&context);
    tc_site_shape_clear(&shape);
    tc_analysis_free(analysis);
    g_clear_pointer(&program, tc_program_free);
}

TestSuite(depend_source, .fini = forget);

/* Parses a site with that body, and gives one of its variables. */
static const TcSubject *subject_in(const char *body, const char *name)
{
    forget();
    g_autofree char *text = g_strdup_printf(
        "subroutine site(a, g, at, n, on)\n"
        "real :: a(n), g(n, n), x, w(4); integer :: at(n); logical :: on\n"
        "call annotate_site_begin('site')\ndo i = 1, n\ncall annotate_iteration_task('task')\n"
        "%s\nend do\ncall annotate_site_end\nend\n"
        "subroutine set(y)\ny = 1\nend\n"
        "subroutine add(y)\ny = y + 1\nend\n",
        body);
    const char *path = write_scratch("site.f90", text);
    GPtrArray *compilations = g_ptr_array_new_with_free_func((GDestroyNotify)tc_compilation_free);
    g_ptr_array_add(compilations,
                    tc_compilation_new(path, scratch_directory(), (const char *[]){NULL},
                                       TC_DIALECT_FREE, NULL));
    program = tc_program_new(compilations, NULL, NULL);
    analysis = tc_analysis_new(program);
    const TcUnit *unit = tc_program_unit(program, path);
    cr_assert_eq(unit->errors->len, 0, "%s", body);
    const TcRoutine *routine = routine_named(unit, "site");
    TC_NODE_EACH (node, routine->body)
        if (tc_node_is_annotation(node, "site_begin"))
            shape = tc_site_shape((TcOccurrence){routine, node});
    context = (TcSiteContext){.analysis = analysis,
                              .routine = routine,
                              .construct = &g_array_index(shape.constructs, TcConstruct, 0)};
    g_autoptr(GPtrArray) nothing_observed = g_ptr_array_new();
    context.observed = nothing_observed;
    tc_site_context_gather(&context);
    context.observed = NULL;
    const TcSubject *found = NULL;
    TC_EACH (const TcSubject, subject, context.subjects)
        found = g_str_equal(subject->symbol->name, name) ? subject : found;
    cr_assert_not_null(found, "%s", body);
    return found;
}

static gboolean is_invariant(TcTerm term, gconstpointer site)
{
    return !tc_variance_of(site, term);
}

static TcExposure exposure_of(const char *body, const char *name, gboolean is_lenient)
{
    const TcSubject *subject = subject_in(body, name);
    g_autoptr(TcDataFlow) flow = tc_data_flow_new(context.uses, subject->uses, is_lenient);
    return tc_exposure_in(flow, g_array_index(context.construct->bodies, TcStatements, 0),
                          is_invariant, &context);
}

Test(depend_source, a_read_is_exposed_if_any_path_reaches_it_before_a_write)
{
    static const struct {
        const char *body;
        gboolean is_exposed, may_skip;
    } cases[] = {
        {"x = 1; a(i) = x", FALSE, FALSE},
        {"a(i) = x; x = 1", TRUE, FALSE},
        {"x = x + 1", TRUE, FALSE},
        {"if (a(i) > 0) x = 1; a(i) = x", TRUE, TRUE},
        {"if (a(i) > 0) then; x = 1; else; x = 2; end if; a(i) = x", FALSE, FALSE},
        {"if (a(i) > 0) then; x = 1; a(i) = x; end if", FALSE, TRUE},
        {"if (on) x = 1; if (on) a(i) = x", FALSE, FALSE},
        {"if (a(i) > 0) x = 1; a(i) = 1; if (a(i) > 0) a(i) = x", TRUE, TRUE},
        {"do j = 1, at(i); x = j; end do; a(i) = x", TRUE, TRUE},
        {"do j = 1, 4; x = j; end do; a(i) = x", FALSE, FALSE},
        {"if (a(i) > 0) goto 1; x = 1\n1 a(i) = x", TRUE, TRUE},
        {"call set(x); a(i) = x", FALSE, FALSE},
        {"call add(x)", TRUE, FALSE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        TcExposure exposure = exposure_of(cases[i].body, "x", FALSE);
        cr_expect_eq(exposure.read != NULL, cases[i].is_exposed, "%s", cases[i].body);
        cr_expect_eq(!!exposure.may_skip, cases[i].may_skip, "%s", cases[i].body);
    }
}

Test(depend_source, a_write_to_part_of_an_array_covers_it_only_leniently)
{
    cr_expect_not_null(exposure_of("w(1) = 1; a(i) = w(2)", "w", FALSE).read);
    cr_expect_null(exposure_of("w(1) = 1; a(i) = w(2)", "w", TRUE).read);
    cr_expect_null(exposure_of("w = 1; a(i) = w(2)", "w", FALSE).read);
}

Test(depend_source, a_reduction_has_one_operator_and_no_other_reader)
{
    static const struct {
        const char *body, *name;
        TcOperator operation;
    } cases[] = {
        {"x = a(i) + x - 1", "x", TC_OP_ADD},
        {"x = a(i) - x", "x", TC_OP_NONE},
        {"x = x * 2 + 1", "x", TC_OP_NONE},
        {"x = x + x", "x", TC_OP_NONE},
        {"x = x / a(i)", "x", TC_OP_MULTIPLY},
        {"k = k / at(i)", "k", TC_OP_NONE},
        {"k = k + a(i)", "k", TC_OP_NONE},
        {"x = x + 1; x = x * 2", "x", TC_OP_NONE},
        {"x = x + 1; a(i) = x", "x", TC_OP_NONE},
        {"x = max(a(i), 0., x)", "x", TC_OP_MAXIMUM},
        {"if (x > a(i)) x = a(i)", "x", TC_OP_MINIMUM},
        {"if (a(i) > x) then; x = a(i); k = i; end if", "x", TC_OP_NONE},
        {"on = on .neqv. a(i) > 0", "on", TC_OP_NOT_EQUIVALENT},
        {"w(at(i)) = w(at(i)) + 1", "w", TC_OP_ADD},
        {"w(1) = w(2) + 1", "w", TC_OP_NONE},
        {"call add(x)", "x", TC_OP_ADD},
        {"t = x + a(i); x = t", "x", TC_OP_ADD},
        {"t = x; t = t * 2; x = t + 1", "x", TC_OP_NONE},
        {"t = x + 1; x = t; a(i) = t", "x", TC_OP_NONE},
        {"t = x; x = x + 1; x = t + 1", "x", TC_OP_NONE},
        {"k = at(i); t = w(k); k = 1; w(k) = t + 1", "w", TC_OP_NONE},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TcSubject *subject = subject_in(cases[i].body, cases[i].name);
        cr_expect_eq(tc_reduction_operator(&context, subject, FALSE), cases[i].operation, "%s",
                     cases[i].body);
    }
}

Test(depend_source, a_linear_step_is_the_sum_of_those_that_always_run)
{
    static const struct {
        const char *body, *step;
    } cases[] = {{"k = k + 3; k = k - 1", "2"},
                 {"k = k + n", "n"},
                 {"k = k + at(i)", "none"},
                 {"if (on) k = k + 1", "none"},
                 {"do j = 2, n; k = k + 1; end do", "max(n - 1, 0)"},
                 {"do j = 1, i; k = k + 1; end do", "none"},
                 {"do j = 1, n; if (on) exit; k = k + 1; end do", "none"},
                 {"if (on) cycle; k = k + 1", "none"},
                 {"k = k - 1; if (on) cycle", "-1"}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TcSubject *subject = subject_in(cases[i].body, "k");
        g_autofree char *step = tc_linear_step(&context, subject);
        cr_expect_str_eq(step ? step : "none", cases[i].step, "%s gives %s", cases[i].body, step);
    }
}

Test(depend_source, a_section_ends_at_the_greatest_subscript)
{
    static const struct {
        const char *body, *last;
        gboolean is_loose;
    } cases[] = {{"do j = 1, n; a(2 * j + 1) = 0; end do", "2 * n + 1", FALSE},
                 {"do j = 1, n; a(n - j + 3) = 0; end do", "n + 2", FALSE},
                 {"do j = 1, i; a(j) = 0; end do", "n", FALSE},
                 {"a(1:n) = 0; a(7) = 1", "max(n, 7)", FALSE},
                 {"do j = 1, n, 2; a(j + 1) = 0; end do", "n + 1", TRUE},
                 {"do j = 1, n; if (at(j) > 0) a(j) = 0; end do", "n", TRUE},
                 {"a(mod(at(i), 10) + 1) = 0", "10", TRUE},
                 {"a(at(i)) = 0", NULL, FALSE},
                 {"do j = 1, n; a(j) = 0; end do; a(j) = 0", NULL, FALSE}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        TcSubject subject = *subject_in(cases[i].body, "a");
        TcVariableVerdict *verdict = subject.verdict = tc_record_new(&tc_variable_verdict_type);
        tc_section_by_subscripts(&context, &subject, 0, &(guint64){0});
        cr_expect_eq(g_strcmp0(verdict->length, cases[i].last), 0, "%s gives %s", cases[i].body,
                     verdict->length);
        cr_expect_eq(verdict->is_loose, cases[i].is_loose, "%s", cases[i].body);
        tc_record_free(verdict);
    }
}

Test(depend_source, the_best_so_far_must_show_in_nothing_else)
{
    static const struct {
        const char *body;
        gboolean holds;
    } cases[] = {{"if (a(i) < x) then; x = a(i); k = i; end if", TRUE},
                 {"if (a(i) >= x) cycle; k = i; x = a(i)", TRUE},
                 {"if (a(i) < x) then; x = a(i); k = i; end if; at(i) = k", FALSE},
                 {"if (a(i) < x) then; x = a(i); at(i) = 1; end if", FALSE},
                 {"if (a(i) < x) then; x = a(i); k = k + 1; end if", FALSE},
                 {"if (a(i) < x) then; x = a(i); k = i; else; k = 0; end if", FALSE},
                 {"if (a(i) < x) then; x = a(i); k = i; end if; if (-a(i) < x) x = -a(i)", FALSE},
                 {"if (a(i) < x) then; x = a(i) + 1; k = i; end if", FALSE}};
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TcSubject *subject = subject_in(cases[i].body, "x");
        cr_expect_eq(tc_holds_best(&context, subject), cases[i].holds, "%s", cases[i].body);
    }
}

static const TcPath *path_of(const TcSubject *subject, guint use)
{
    return &((const TcUse *)subject->uses->pdata[use])->path;
}

Test(depend_source, subscripts_keep_iterations_apart_or_meet_at_a_distance)
{
    static const struct {
        const char *body, *name;
        gboolean keeps_apart;
        guint64 distance;
    } cases[] = {
        {"a(i) = a(i)", "a", TRUE, 0},
        {"a(i) = a(i + 9)", "a", FALSE, 9},
        {"a(2 * i) = a(2 * i + 6)", "a", FALSE, 3},
        {"a(2 * i) = a(2 * i + 1)", "a", TRUE, 0},
        {"a(i) = a(n - i)", "a", FALSE, 0},
        {"a(i / 2) = a(i / 2)", "a", FALSE, 0},
        {"a(at(i)) = a(at(i))", "a", FALSE, 0},
        {"k = i + 1; a(k) = a(k)", "a", TRUE, 0},
        {"do j = 1, n; a(i + j) = a(i + j); end do", "a", FALSE, 0},
        {"do j = 2, n; g(j, i) = g(j - 1, i); end do", "g", TRUE, 0},
        {"do j = 1, n; g(j, i) = g(i, j); end do", "g", FALSE, 0},
    };
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        const TcSubject *subject = subject_in(cases[i].body, cases[i].name);
        const TcPath *first = path_of(subject, 0), *second = path_of(subject, 1);
        cr_expect_eq(!!tc_paths_keep_apart(&context, first, second), cases[i].keeps_apart, "%s",
                     cases[i].body);
        cr_expect_eq(tc_paths_distance(&context, first, second), cases[i].distance, "%s",
                     cases[i].body);
    }
}

static guint variance_of(const char *body)
{
    const TcSubject *subject = subject_in(body, "a");
    return tc_path_variance(&context, path_of(subject, 0));
}

Test(depend_source, a_subscript_says_what_it_varies_with)
{
    cr_expect_eq(variance_of("a(at(1) + n) = 1"), 0);
    cr_expect_eq(variance_of("a(n - i) = 1"), TC_VARIES_WITH_INDEX);
    cr_expect(variance_of("a(mod(i, 3)) = 1") & TC_VARIES_FOLDED);
    cr_expect(variance_of("k = at(i); a(k) = 1") & TC_VARIES_WITH_DATA);
    cr_expect(variance_of("do j = 1, n; a(j) = 1; end do") & TC_VARIES_INSIDE);
}
