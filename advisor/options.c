#include "advisor/options.h"

#include "advisor/suggest.h"
#include "lib/base/error.h"
#include "lib/store/project.h"

#include <string.h>

static char *project, *result;
static GStrv search_dirs;
static gboolean no_source;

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
const GOptionEntry tc_storing_options[] = {
    TC_FLAG_OPTION("no-source", &no_source, "keep source code out of the result and its reports"),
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

gboolean tc_option_no_source(void)
{
    return no_source;
}

TcExit tc_usage_error(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(TC_ERROR, TC_ERROR_USAGE, format, arguments));
    va_end(arguments);
    return TC_EXIT_USAGE;
}

GPtrArray *tc_options_of(const TcCommand *command)
{
    GPtrArray *options = g_ptr_array_new();
    for (const GOptionEntry *const *table = command->options; *table; table++)
        for (const GOptionEntry *option = *table; option->long_name; option++)
            g_ptr_array_add(options, (gpointer)option);
    return options;
}

void tc_options_add_names(const TcCommand *command, GPtrArray *names)
{
    g_autoptr(GPtrArray) options = tc_options_of(command);
    for (guint i = 0; i < options->len; i++)
        g_ptr_array_add(names, (gpointer)((GOptionEntry *)options->pdata[i])->long_name);
}

const GOptionEntry *tc_option_find(const TcCommand *command, const char *name)
{
    g_autoptr(GPtrArray) options = tc_options_of(command);
    for (guint i = 0; i < options->len; i++)
        if (strcmp(((GOptionEntry *)options->pdata[i])->long_name, name) == 0)
            return options->pdata[i];
    return NULL;
}

gboolean tc_option_is_given(const GOptionEntry *option)
{
    return option->arg == G_OPTION_ARG_NONE ? *(const gboolean *)option->arg_data
                                            : *(char *const *)option->arg_data != NULL;
}

gboolean tc_options_are_given(const GOptionEntry *options)
{
    for (; options->long_name; options++)
        if (tc_option_is_given(options))
            return TRUE;
    return FALSE;
}

GStrv tc_option_choices(const GOptionEntry *option)
{
    const char *value = option->arg_description;
    return option->arg == G_OPTION_ARG_FILENAME && strchr(value, '|') ? g_strsplit(value, "|", -1)
                                                                      : NULL;
}

guint tc_option_choice(const char *choices, const char *choice)
{
    g_auto(GStrv) words = g_strsplit(choices, "|", -1);
    guint index = 0;
    while (words[index + 1] && strcmp(words[index], choice) != 0)
        index++;
    return index;
}

static gboolean check_choice(const GOptionEntry *option, GError **error)
{
    g_auto(GStrv) choices = tc_option_choices(option);
    char *given = choices ? *(char **)option->arg_data : NULL;
    if (!given)
        return TRUE;
    for (char **choice = choices; *choice; choice++) {
        if (g_ascii_strcasecmp(*choice, given) == 0) {
            memcpy(given, *choice, strlen(given) + 1);
            return TRUE;
        }
    }
    g_autofree char *hint = tc_suggest_among(given, (const char *const *)choices);
    tc_usage_error(error, "--%s takes %s, not '%s'%s", option->long_name, option->arg_description,
                   given, hint);
    return FALSE;
}

static void refuse_unknown(const TcCommand *command, const char *word, GError **error)
{
    const char *start = word + strspn(word, "-");
    g_autofree char *name = g_strndup(start, strcspn(start, "="));
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    tc_options_add_names(command, names);
    g_ptr_array_add(names, "help");
    const TcCommand *const *owner = tc_commands;
    while (*owner && !tc_option_find(*owner, name))
        owner++;
    g_autofree char *hint = *owner && !tc_option_find(command, name)
                                ? g_strdup_printf("; that is for 'threadcast %s'", (*owner)->name)
                                : tc_suggest(name, names, "--");
    tc_usage_error(error, "%s has no option '%.*s'%s", command->name, (int)strcspn(word, "="), word,
                   hint);
}

static const char *first_unknown(const TcCommand *command, char **arguments)
{
    for (char **word = arguments; *word; word++) {
        if ((*word)[0] != '-' || !(*word)[1] || !strcmp(*word, "-h") || !strcmp(*word, "--help"))
            continue;
        g_autofree char *name = g_strndup(*word + 2, strcspn(*word + 2, "="));
        const GOptionEntry *option = (*word)[1] == '-' ? tc_option_find(command, name) : NULL;
        if (!option)
            return *word;
        word += option->arg != G_OPTION_ARG_NONE && !strchr(*word, '=') && word[1];
    }
    return NULL;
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
    if (!g_option_context_parse_strv(context, &rest, &problem)) {
        const char *unknown = problem->code == G_OPTION_ERROR_UNKNOWN_OPTION
                                  ? first_unknown(command, arguments)
                                  : NULL;
        if (unknown)
            refuse_unknown(command, unknown, error);
        else
            tc_usage_error(error, "%s", problem->message);
        *help = FALSE;
        return NULL;
    }
    g_autoptr(GPtrArray) options = tc_options_of(command);
    for (guint i = 0; i < options->len; i++)
        if (!check_choice(options->pdata[i], error))
            return NULL;
    return g_strdupv(rest + 1 + (g_strcmp0(rest[1], "--") == 0));
}
