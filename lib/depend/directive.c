#include "lib/depend/directive.h"

#include "lib/depend/verdict.h"

#include <string.h>

typedef struct {
    const char *name, *sentinel, *loop, *line_end, *continuation;
    guint width;
} Form;

static const Form forms[] = {{"c", "#pragma omp", "for", " \\", "   ", 94},
                             {"free", "!$omp", "do", " &", "!$omp&", 94},
                             {"fixed", "!$omp", "do", "", "!$omp&", 72}};

static void append_words(GString *text, const Form *form, const char *clause)
{
    g_auto(GStrv) words = g_strsplit(clause, " ", -1);
    for (char **word = words; *word; word++) {
        const char *line = strrchr(text->str, '\n');
        if (strlen(line ? line + 1 : text->str) + 1 + strlen(*word) > form->width)
            g_string_append_printf(text, "%s\n%s", form->line_end, form->continuation);
        g_string_append_printf(text, " %s", *word);
    }
}

static GString *directive(const Form *form, const char *name, const json_t *clauses)
{
    GString *text = g_string_new(form->sentinel);
    append_words(text, form, name);
    for (gsize i = 0; i < json_array_size(clauses); i++)
        if (json_is_string(json_array_get(clauses, i)))
            append_words(text, form, json_string_value(json_array_get(clauses, i)));
    return text;
}

/* clang 14 ignores copyin on the combined directive. */
static GString *c_loop_directive(const json_t *clauses)
{
    g_autoptr(json_t) team = json_array(), loop = json_array();
    for (gsize i = 0; i < json_array_size(clauses); i++) {
        json_t *clause = json_array_get(clauses, i);
        json_array_append(
            json_is_string(clause) && g_str_has_prefix(json_string_value(clause), "copyin(") ? team
                                                                                             : loop,
            clause);
    }
    if (!json_array_size(team))
        return directive(forms, "parallel for", clauses);
    g_autoptr(GString) second = directive(forms, "for", loop);
    return g_string_append(g_string_append_c(directive(forms, "parallel", team), '\n'),
                           second->str);
}

void tc_directive_complete(json_t *verdict, const char *schedule)
{
    g_autoptr(json_t) plan = json_incref(json_object_get(verdict, "plan"));
    json_object_del(verdict, "plan");
    json_object_del(verdict, "shared");
    json_object_del(verdict, "is_disputed");
    if (tc_verdict_is(verdict, "not-checked")) {
        json_array_clear(json_object_get(verdict, "edits"));
        json_array_clear(json_object_get(verdict, "changes"));
        return;
    }
    if (!plan)
        return;
    const Form *form = forms;
    for (gsize i = 0; i < G_N_ELEMENTS(forms); i++)
        form = g_strcmp0(forms[i].name, tc_json_string(plan, "form")) == 0 ? &forms[i] : form;
    const json_t *task_clauses = json_object_get(plan, "task_clauses");
    gboolean as_tasks = json_is_array(task_clauses);
    g_autofree char *name = g_strconcat("parallel", as_tasks ? NULL : " ", form->loop, NULL);
    g_autoptr(GString) text = form == forms && !as_tasks
                                  ? c_loop_directive(json_object_get(plan, "clauses"))
                                  : directive(form, name, json_object_get(plan, "clauses"));
    if (as_tasks) {
        g_autoptr(GString) task = directive(form, "task default(shared)", task_clauses);
        g_string_append_printf(text, "\n%s single", form->sentinel);
        json_object_set_new(verdict, "task_directive", json_string(task->str));
    } else if (schedule && strcmp(schedule, "tasks") != 0) {
        g_autofree char *clause = g_strdup_printf("schedule(%s)", schedule);
        append_words(text, form, clause);
    }
    json_object_set_new(verdict, "directive", json_string(text->str));
    gsize i;
    json_t *edit;
    json_array_foreach (json_object_get(plan, "loops"), i, edit) {
        json_object_set_new(edit, "text", json_string(text->str));
        json_array_append(json_object_get(verdict, "edits"), edit);
    }
}
