#include "lib/report/headline.h"
#include "lib/report/html_document.h"
#include "lib/report/html_pictures.h"
#include "lib/report/html_plan.h"
#include "lib/report/html_project.h"

#include <criterion/criterion.h>

/* JSON with ' for ". */
static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *value = json_loads(quoted, 0, NULL);
    cr_assert_not_null(value);
    return value;
}

/* Compares one member of each of `rows`, with "-" where it is missing. */
static void expect_members(const json_t *rows, const char *member, const char *expected)
{
    g_autoptr(GString) actual = g_string_new(NULL);
    for (gsize i = 0; i < json_array_size(rows); i++) {
        char *text = json_dumps(json_object_get(json_array_get(rows, i), member),
                                JSON_ENCODE_ANY | JSON_REAL_PRECISION(5));
        g_string_append_printf(actual, "%s%s", i ? " " : "", text ? text : "-");
        free(text);
    }
    cr_expect_str_eq(actual->str, expected);
}

static const json_t *list_in(const json_t *project, const char *kind, const char *list)
{
    return json_object_get(json_object_get(project, kind), list);
}

#define LOOP(module, function, line)                                                               \
    "{'kind':'loop','file':'/old/a.c','module':'" module "','function':'" function                 \
    "','line':" #line "}"

Test(html, a_loop_belongs_to_the_innermost_site_that_held_its_line_when_it_was_surveyed)
{
    g_autoptr(json_t) project = parse(
        "{'suitability':{'sites':["
        "{'name':'outer','file':'/"
        "a.c','function':'f','line':12,'last_line':24,'plain_line':10,'plain_end_line':17},"
        "{'name':'inner','file':'/"
        "a.c','function':'f','line':16,'last_line':21,'plain_line':12,'plain_end_line':15},"
        "{'name':'endless','file':'/a.c','function':'g','line':40}]},"
        "'survey':{'plain_modules':{'plain':true},'loops':[" LOOP("plain", "f", 10) "," LOOP(
            "plain", "f",
            13) "," LOOP("plain", "f",
                         17) "," LOOP("annotated", "f",
                                      10) "," LOOP("annotated", "f",
                                                   13) "," LOOP("annotated", "f",
                                                                17) "," LOOP("annotated", "g",
                                                                             41) "," LOOP("annotate"
                                                                                          "d",
                                                                                          "h",
                                                                                          13) "]}"
                                                                                              "}");
    tc_project_report_finish(project);
    expect_members(list_in(project, "survey", "loops"), "site", "0 1 - - 0 1 null -");
    cr_expect_null(list_in(project, "survey", "plain_modules"));
}

Test(html, a_measured_loop_is_compared_on_its_threads_and_with_its_schedule)
{
    g_autoptr(json_t) project = parse(
        "{'suitability':{'sites':[{'name':'f_7','file':'/copy/a.c','line':9,"
        "'predictions':[{'threads':2,'speedup':1.9},{'threads':4,'speedup':3.9}],'alternatives':["
        "{'schedule':'static','predictions':[{'threads':4,'speedup':2.5}]},"
        "{'schedule':'static,1','predictions':[{'threads':2,'speedup':1.5},{'threads':4,'speedup':"
        "3.5}]}]}]},"
        "'plan':{'outputs':{},'program':{'measured':[{'threads':2},{'threads':4}]},'loops':["
        "{'name':'f_7','file':'/old/"
        "a.c','line':7,'speedup':3.1,'evidence':'measured','directive':'for schedule(static,1)'},"
        "{'name':'f_9','file':'/old/a.c','line':9,'speedup':7.0,'evidence':'predicted'}]},"
        "'survey':{'loops':[" LOOP("plain", "f", 7) "," LOOP("plain", "f", 9) "]}}");
    tc_project_report_finish(project);
    expect_members(list_in(project, "plan", "loops"), "measured", "3.1 -");
    expect_members(list_in(project, "plan", "loops"), "predicted", "3.5 -");
    expect_members(list_in(project, "survey", "loops"), "site", "0 -");
}

Test(html, a_patch_keeps_every_byte)
{
    g_autoptr(json_t) plan = json_object();
    g_autoptr(GString) patch = g_string_new_len("+a%b\t\xe9\0\r\n", 9);
    tc_report_add_diff(plan, patch, NULL);
    cr_expect_str_eq(tc_json_string(json_object_get(plan, "diff"), "source"),
                     "+a%25b%09%E9%00%0D\n");
}

Test(html, self_time_in_the_tree_includes_a_functions_own_loops_and_no_callee)
{
    g_autoptr(json_t) survey = parse("{'report':'survey','tree':["
                                     "{'kind':'function','depth':0,'self_share':0.01},"
                                     "{'kind':'loop','depth':1,'self_share':0.02},"
                                     "{'kind':'function','depth':2,'self_share':0.04},"
                                     "{'kind':'loop','depth':3,'self_share':0.08},"
                                     "{'kind':'loop','depth':2,'self_share':0.16}]}");
    g_autoptr(json_t) project = tc_html_document(survey);
    expect_members(list_in(project, "survey", "tree"), "self_share", "0.19 0.02 0.12 0.08 0.16");
}

/* Of `count` tasks that take 1, 2, 3... seconds, but for the first. */
static json_t *chart_of_slope(guint count, double first)
{
    g_autoptr(GArray) bars = g_array_new(FALSE, FALSE, sizeof(TcHistogramBar));
    for (guint i = 0; i < count; i++) {
        double seconds = i ? i + 1 : first;
        g_array_append_vals(bars, &(TcHistogramBar){.mean = seconds, .longest = seconds}, 1);
    }
    return tc_json_task_times(&(TcTaskTimes){count, 1, bars});
}

static json_int_t last_height(const json_t *chart)
{
    const json_t *bars = json_object_get(chart, "mean");
    return json_integer_value(json_array_get(bars, json_array_size(bars) - 1));
}

Test(html, a_spike_is_cut_off_rather_than_flatten_the_chart)
{
    g_autoptr(json_t) spiked = chart_of_slope(100, 1e6), even = chart_of_slope(100, 1),
                      few = chart_of_slope(4, 1000);
    cr_expect_eq(last_height(spiked), 549);
    cr_expect_eq(json_array_size(json_object_get(spiked, "cut")), 1);
    cr_expect_eq(tc_json_real(spiked, "longest_seconds"), 1e6);
    cr_expect_eq(last_height(even), 1000);
    cr_expect_eq(json_array_size(json_object_get(even, "cut")), 0);
    cr_expect_eq(last_height(few), 4);
}

Test(headline, it_says_how_much_of_the_run_is_dependent)
{
    g_autoptr(json_t) sites = parse("[{'name':'a','share':0.7,'advice':'thread'},"
                                    "{'name':'b','share':0.2,'advice':'dependent'},"
                                    "{'name':'c','share':0.1,'advice':'dependent','inside':['b']},"
                                    "{'name':'d','share':0.03,'advice':'dependent'}]"),
                      gain = parse("{'threads':8,'unchecked_share':0}");
    g_autoptr(GPtrArray) predictions = g_ptr_array_new();
    for (gsize i = 0; i < json_array_size(sites); i++)
        g_ptr_array_add(predictions, json_array_get(sites, i));
    g_auto(TcHeadline) headline = tc_headline(sites, predictions, gain, "");
    cr_expect_str_eq(headline.assurance,
                     "That leaves out 3 sites, with 23% of the run, whose tasks depend on each "
                     "other. The sites to thread passed the check, on its input.");
}
