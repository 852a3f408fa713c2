#include "lib/report/document.h"
#include "lib/report/redact.h"

#include <criterion/criterion.h>

/* Both are JSON with ' for ". */
static void expect_shared(TcSharing sharing, const char *report, const char *expected)
{
    g_autofree char *text = g_strdelimit(g_strdup(report), "'", '"');
    g_autoptr(json_t) document = json_loads(text, 0, NULL);
    g_autoptr(json_t) shared = tc_report_for_sharing(document, sharing);
    json_object_del(shared, "contains_source");
    json_object_del(shared, "redacted");
    char *actual = json_dumps(shared, JSON_COMPACT);
    cr_expect_str_eq(g_strdelimit(actual, "\"", '\''), expected);
    free(actual);
}

static void expect_redacted(const char *report, const char *expected)
{
    expect_shared(TC_SHARE_REDACTED, report, expected);
}

Test(redact, an_unknown_member_loses_its_name_and_its_text)
{
    expect_redacted("{'run':{'user':'jo','deep':[['x']],'solve':3,'count':3}}",
                    "{'run':{'name1':'(withheld)','name2':[['(withheld)']],'name3':3,'count':3}}");
}

Test(redact, a_member_of_ours_keeps_only_our_own_values)
{
    static const char *const ours[][2] = {
        {"advice", "thread"},   {"cause", "no-debug-info"},
        {"class", "private"},   {"date", "2024-02-29T12:00:00+01:00"},
        {"ending", "exited"},   {"estimate", "none"},
        {"id", "disk-full"},    {"kind", "site_begin"},
        {"kind", "loop"},       {"lanes", "0:o5t995 1: 2:o5t400l95"},
        {"limit", "locks"},     {"missing", "1, 4-7"},
        {"operator", ".neqv."}, {"operator", "||"},
        {"report", "survey"},   {"runtime", "libomp"},
        {"sampler", "perf"},    {"schedule", "monotonic:dynamic,16"},
        {"severity", "note"},   {"verdict", "dependent"},
        {"view", "tree"}};
    for (gsize i = 0; i < G_N_ELEMENTS(ours); i++) {
        const char *member = ours[i][0], *value = ours[i][1];
        g_autofree char *report = g_strdup_printf("{'%s':['%s','%s jo','jo %s','%s\\n']}", member,
                                                  value, value, value, value),
                        *expected = g_strdup_printf(
                            "{'%s':['%s','(withheld)','(withheld)','(withheld)']}", member, value);
        expect_redacted(report, expected);
    }
}

Test(redact, a_sentence_stays_only_if_it_is_ours_word_for_word)
{
    expect_redacted(
        "{'advice':[{'changes':['It is the body of the `EACH_JO`.']}],"
        "'memory':[{'reason':'there were too few spare cores'},{'reason':'jo ran'}],"
        "'sites':[{'sampling_refused':'jo traces it'}]}",
        "{'advice':[{'changes':['(redacted)']}],"
        "'memory':[{'reason':'there were too few spare cores'},{'reason':'(redacted)'}],"
        "'sites':[{'sampling_refused':'sampling was not permitted'}]}");
}

Test(redact, a_name_has_one_alias)
{
    expect_redacted("{'site':'rows','sites':[{'name':'rows','file':'/a.b/c.f90','module':'x.y'}]}",
                    "{'site':'site1','sites':[{'name':'site1','file':'file1.f90','module':"
                    "'module1'}]}");
}

Test(redact, source_goes_whatever_its_type)
{
    expect_redacted("{'first':[{'source':['x'],'line':1}],'source':{'b':2}}",
                    "{'first':[{'line':1}]}");
}

Test(redact, without_source_an_unknown_text_is_withheld_and_names_stay)
{
    expect_shared(TC_SHARE_NO_SOURCE, "{'sites':[{'name':'rows','body':['a = b;'],'kind':'loop'}]}",
                  "{'sites':[{'name':'rows','body':['(withheld)'],'kind':'loop'}]}");
}

Test(redact, a_directive_keeps_only_its_keywords)
{
    expect_redacted("{'directive':'#pragma omp for reduction(max:max) private(t,h[0:n2])',"
                    "'variables':[{'name':'t'},{'name':'max'}]}",
                    "{'directive':'#pragma omp for reduction(max:variable2) "
                    "private(variable1,name1[...])',"
                    "'variables':[{'name':'variable1'},{'name':'variable2'}]}");
}

Test(redact, a_directive_may_be_continued_inside_a_clause)
{
    expect_redacted("{'directive':'!$omp do private(a,\\n!$omp& b) if(n)'}",
                    "{'directive':'!$omp do private(name1,\\n!$omp& name2) if(...)'}");
}

Test(redact, a_name_that_is_also_a_keyword_is_still_a_name)
{
    expect_redacted("{'directive':'!$omp parallel reduction(task,.or.:task) copyin(/static/) "
                    "schedule(static,4)'}",
                    "{'directive':'!$omp parallel reduction(task,.or.:name1) copyin(/name2/) "
                    "schedule(static,4)'}");
}

Test(redact, a_directive_keeps_its_names_but_not_its_expressions)
{
    expect_shared(TC_SHARE_NO_SOURCE,
                  "{'directive':'for reduction(+:y[0:4], z[a[i]:n*2]) linear(j:-2) linear(k:inc) "
                  "linear(l:f(m)+1) if(!(mode == 3) && n > 9) schedule(static)','edits':[{}]}",
                  "{'directive':'for reduction(+:y[0:4], z[...]) linear(j:-2) linear(k:inc) "
                  "linear(l:...) if(...) schedule(static)','edits':[]}");
}

Test(redact, edits_stay_only_where_they_are_a_plain_directive)
{
    const char *plain = "{'directive':'for private(t)','changes':[],'edits':[{}]}";
    expect_shared(TC_SHARE_NO_SOURCE, plain, plain);
    expect_shared(TC_SHARE_NO_SOURCE, "{'directive':'for','changes':['Copy y.'],'edits':[{}]}",
                  "{'directive':'for','changes':['Copy y.'],'edits':[]}");
}
