#include "advisor/options.h"

#include "advisor/suggest.h"
#include "lib/error.h"
#include "lib/report/page.h"
#include "lib/result/project.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28 };

static char *project, *result;
static GStrv search_dirs;

const GOptionEntry tc_project_options[] = {
    TC_TEXT_OPTION("project-dir", &project, "DIR",
                   "where results are kept (default ./" TC_DEFAULT_PROJECT ")"),
    {0}};
const GOptionEntry tc_result_options[] = {
    TC_TEXT_OPTION("result", &result, "NUMBER", "which result (default the newest)"), {0}};
const GOptionEntry tc_search_options[] = {
    TC_LIST_OPTION("search-dir", &search_dirs, "DIR",
                   "where else to find binaries, debug files and sources; may be repeated"),
    {0}};

const char *tc_option_project(void)
{
    return project ? project : TC_DEFAULT_PROJECT;
}

const char *tc_option_result(void)
{
    return result;
}

GStrv tc_option_search_dirs(void)
{
    return search_dirs;
}

TcExit tc_usage_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TC_ERROR, TC_ERROR_USAGE, format, arguments));
    va_end(arguments);
    return TC_EXIT_USAGE;
}

static void refuse_unknown(const TcCommand *command, char **arguments, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const GOptionEntry *const *table = command->options; *table; table++)
        for (const GOptionEntry *entry = *table; entry->long_name; entry++)
            g_ptr_array_add(names, (gpointer)entry->long_name);
    for (char **word = arguments; *word && !*error; word++) {
        const char *start = *word + strspn(*word, "-");
        g_autofree char *name = g_strndup(start, strcspn(start, "="));
        if (start == *word || (start == *word + 2 &&
                               g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)))
            continue;
        g_autofree char *hint = tc_suggest(name, names, "--");
        tc_usage_error(error, "%s has no option '%.*s'%s", command->name, (int)strcspn(*word, "="),
                       *word, hint);
    }
}

GStrv tc_options_parse(const TcCommand *command, char **arguments, gboolean *help, GError **error)
{
    const GOptionEntry help_option[] = {{"help", 'h', 0, G_OPTION_ARG_NONE, help, NULL, NULL}, {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_strict_posix(context, command->runs_program);
    g_option_context_add_main_entries(context, help_option, NULL);
    for (const GOptionEntry *const *table = command->options; *table; table++)
        g_option_context_add_main_entries(context, *table, NULL);

    g_auto(GStrv) rest = g_strdupv(arguments);
    g_autoptr(GError) problem = NULL;
    if (g_option_context_parse_strv(context, &rest, &problem))
        return g_strdupv(rest + 1 + (g_strcmp0(rest[1], "--") == 0));
    if (problem->code == G_OPTION_ERROR_UNKNOWN_OPTION)
        refuse_unknown(command, arguments, error);
    if (!*error)
        tc_usage_error(error, "%s", problem->message);
    return NULL;
}

void tc_options_print_help(const TcCommand *command)
{
    g_autoptr(GString) text = g_string_new(NULL);
    TcPage page = {.text = text};
    tc_page_write(&page, TC_PLAIN, "usage: threadcast %s [OPTION...] %s", command->name,
                  command->operands);
    tc_page_skip(&page);
    tc_page_write(&page, TC_PLAIN, "%c%s.", g_ascii_toupper(command->summary[0]),
                  command->summary + 1);
    tc_page_skip(&page);
    for (const GOptionEntry *const *table = command->options; *table; table++) {
        for (const GOptionEntry *entry = *table; entry->long_name; entry++) {
            g_autofree char *usage = g_strjoin(" ", entry->long_name, entry->arg_description, NULL);
            page.indent = HELP_COLUMN;
            tc_page_write(&page, TC_PLAIN, "  --%-*s %s", HELP_COLUMN - 5, usage,
                          entry->description);
            tc_page_end_line(&page);
        }
    }
    tc_page_skip(&page);
    printf("%sexample: threadcast %s %s\n", text->str, command->name, command->example);
}
