#include "lib/report/redact.h"

#include <criterion/criterion.h>

/* Both are JSON with ' for ". */
static void expect_redacted(const char *report, const char *expected)
{
    g_autofree char *text = g_strdelimit(g_strdup(report), "'", '"');
    g_autoptr(json_t) document = json_loads(text, 0, NULL);
    g_autoptr(json_t) shared = tc_report_for_sharing(document, TC_SHARE_REDACTED);
    json_object_del(shared, "contains_source");
    json_object_del(shared, "redacted");
    char *actual = json_dumps(shared, JSON_COMPACT);
    cr_expect_str_eq(g_strdelimit(actual, "\"", '\''), expected);
    free(actual);
}

Test(redact, a_string_that_no_rule_knows_is_replaced)
{
    expect_redacted("{'new':{'user':'jo','deep':[['x','jo']],'id':'y','count':3}}",
                    "{'new':{'user':'name1','deep':[['name2','name1']],'id':'name3','count':3}}");
}

Test(redact, and_keeps_the_alias_of_what_it_names)
{
    expect_redacted("{'best':'rows','sites':[{'name':'rows','file':'/a.b/c.f90','module':'x.y'}]}",
                    "{'best':'site1','sites':[{'name':'site1','file':'file1.f90','module':"
                    "'module1'}]}");
}

Test(redact, source_goes_whatever_its_type)
{
    expect_redacted("{'a':[{'source':['x'],'line':1}],'source':{'b':2}}", "{'a':[{'line':1}]}");
}

Test(redact, a_directive_keeps_only_its_keywords)
{
    expect_redacted("{'directive':'#pragma omp for reduction(max:max) private(t,h[0:n2])',"
                    "'variables':[{'name':'t'},{'name':'max'}]}",
                    "{'directive':'#pragma omp for reduction(max:variable2) "
                    "private(variable1,name1[0:name2])',"
                    "'variables':[{'name':'variable1'},{'name':'variable2'}]}");
}

Test(redact, a_name_that_is_also_a_keyword_is_still_a_name)
{
    expect_redacted("{'directive':'!$omp parallel reduction(task,.or.:task) copyin(/static/) "
                    "schedule(static,4)'}",
                    "{'directive':'!$omp parallel reduction(task,.or.:name1) copyin(/name2/) "
                    "schedule(static,4)'}");
}
