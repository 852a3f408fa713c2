#include "advisor/translate.h"

#include "advisor/option_file.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/ranks.h"
#include "advisor/spellings.h"
#include "advisor/suggest.h"

#include <string.h>

/* One option, as it was typed. */
typedef struct {
    char *name;
    char *value;                /* may be NULL */
    const TcSpelling *spelling; /* NULL if it is spelled as ours is */
} Given;

static void clear_given(gpointer given)
{
    g_free(((Given *)given)->name);
    g_free(((Given *)given)->value);
}

static const TcSpelling *first_spelling(const char *name)
{
    const TcSpelling *spelling = tc_spellings;
    while (spelling->name && strcmp(spelling->name, name) != 0)
        spelling++;
    return spelling->name ? spelling : NULL;
}

static const GOptionEntry *our_option(const char *name)
{
    const GOptionEntry *option = NULL;
    for (const TcCommand *const *command = tc_commands; *command && !option; command++)
        option = tc_option_find(*command, name);
    return option;
}

static gboolean refuse_unknown(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, "help");
    g_ptr_array_add(names, "version");
    for (const TcSpelling *spelling = tc_spellings; spelling->name; spelling++)
        if (spelling->kind != TC_SPELLING_REFUSED)
            g_ptr_array_add(names, (gpointer)spelling->name);
    for (const TcCommand *const *command = tc_commands; *command; command++)
        tc_options_add_names(*command, names);
    g_autofree char *hint = tc_command_find(name, NULL)
                                ? g_strdup_printf("; did you mean the command '%s'?", name)
                                : tc_suggest(name, names, "--");
    tc_usage_error(error, "--%s is not supported%s", name, hint);
    return FALSE;
}

static gboolean find_spelling(Given *given, GError **error)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (const TcSpelling *spelling = tc_spellings; spelling->name; spelling++) {
        if (strcmp(spelling->name, given->name) != 0)
            continue;
        if (!spelling->value || strcmp(spelling->value, "*") == 0 ||
            g_ascii_strcasecmp(spelling->value, given->value) == 0) {
            given->spelling = spelling;
            break;
        }
        g_ptr_array_add(values, (gpointer)spelling->value);
    }
    if (given->spelling && given->spelling->kind == TC_SPELLING_REFUSED) {
        tc_usage_error(error, "--%s is not supported; %s", given->name, given->spelling->note);
        return FALSE;
    }
    if (given->spelling || !values->len || our_option(given->name))
        return TRUE;
    g_autofree char *hint = tc_suggest(given->value, values, "");
    g_ptr_array_add(values, NULL);
    g_autofree char *list = g_strjoinv("|", (GStrv)values->pdata);
    tc_usage_error(error, "--%s=%s is not supported, only %s%s", given->name, given->value, list,
                   hint);
    return FALSE;
}

/* Reads the option at `*words`, and moves on past it. */
static gboolean read_option(char ***words, Given *given, GError **error)
{
    const char *word = *(*words)++, *start = word + 1 + (word[1] == '-'),
               *equals = strchr(start, '=');
    g_autofree char *typed = g_strndup(start, strcspn(start, "="));
    *given =
        (Given){g_strdup(tc_spelling_in_full(typed)), equals ? g_strdup(equals + 1) : NULL, NULL};
    const TcSpelling *theirs = first_spelling(given->name);
    const GOptionEntry *ours = our_option(given->name);
    if (!theirs && !ours && strcmp(given->name, "help") != 0)
        return refuse_unknown(given->name, error);
    gboolean takes_value = theirs ? theirs->value != NULL : ours && ours->arg != G_OPTION_ARG_NONE;
    if (takes_value && !equals && **words && strcmp(**words, "--") != 0)
        given->value = g_strdup(*(*words)++);
    if (takes_value == (given->value != NULL))
        return find_spelling(given, error);
    tc_usage_error(error, "--%s takes %s value", given->name, takes_value ? "a" : "no");
    return FALSE;
}

/* Appends the options at `*words`, and moves on past them. */
static gboolean read_options(char ***words, GArray *options, GError **error)
{
    while (**words && ***words == '-' && strcmp(**words, "--") != 0) {
        g_array_set_size(options, options->len + 1);
        if (!read_option(words, &g_array_index(options, Given, options->len - 1), error))
            return FALSE;
    }
    return TRUE;
}

static gboolean names_file(const GArray *options, guint index)
{
    const TcSpelling *spelling = g_array_index(options, Given, index).spelling;
    return spelling && spelling->kind == TC_SPELLING_FILE;
}

static gboolean read_file(const char *path, GArray *options, GError **error)
{
    g_auto(GStrv) words = tc_option_file_words(path, error);
    char **rest = words;
    guint first = options->len;
    if (words && read_options(&rest, options, error) && *rest)
        tc_usage_error(error, "'%s' is not an option", *rest);
    for (guint i = first; !*error && i < options->len; i++)
        if (names_file(options, i))
            tc_usage_error(error, "it cannot name another option file");
    g_prefix_error(error, "--option-file=%s: ", path);
    return !*error;
}

/* The options of files come first, so that the command line overrides them. */
static gboolean read_all_options(char ***words, GArray *options, GError **error)
{
    char **start = *words;
    g_autoptr(GArray) typed = g_array_new(FALSE, TRUE, sizeof(Given));
    g_array_set_clear_func(typed, clear_given);
    if (!read_options(&start, typed, error))
        return FALSE;
    for (guint i = 0; i < typed->len; i++)
        if (names_file(typed, i) &&
            !read_file(g_array_index(typed, Given, i).value, options, error))
            return FALSE;
    return read_options(words, options, error);
}

/* The command and its first words. `next` is the word after the options, or NULL. */
static const char *find_action(const GArray *options, const char *next, GError **error)
{
    const Given *action = NULL, *view = NULL;
    for (guint i = 0; i < options->len; i++) {
        const Given *given = &g_array_index(options, Given, i);
        if (given->spelling && given->spelling->kind == TC_SPELLING_VIEW)
            view = given;
        if (!given->spelling || given->spelling->kind != TC_SPELLING_ACTION)
            continue;
        if (action) {
            tc_usage_error(error, "give one action, not both --%s and --%s", action->name,
                           given->name);
            return NULL;
        }
        action = given;
    }
    if (!action && next && tc_command_find(next, NULL))
        tc_usage_error(error, "put the command '%s' before its options", next);
    else if (!action)
        tc_usage_error(error, "start with a command, or give --collect, --report or --command");
    else if (view && strcmp(action->spelling->ours, "report survey") != 0)
        tc_usage_error(error, "--%s goes with --report=survey or --report=hotspots", view->name);
    else
        return (view ? view : action)->spelling->ours;
    return NULL;
}

static void note(const Given *given, const char *what, const char *detail)
{
    if (tc_ranks_own() && tc_ranks_own()->number) /* one rank speaks for all */
        return;
    g_autofree char *text =
        g_strdup_printf("note: --%s%s%s %s%s", given->name, given->value ? "=" : "",
                        given->value ? given->value : "", what, detail);
    tc_output_notice(text);
}

static gboolean add_translated(GPtrArray *line, const TcCommand *command, const Given *given,
                               GError **error)
{
    const TcSpelling *spelling = given->spelling;
    g_autofree char *name = g_strndup(spelling->ours + 2, strcspn(spelling->ours + 2, "="));
    if (!tc_option_find(command, name)) {
        note(given, "is ignored: it does not apply to ", command->name);
        return TRUE;
    }
    if (spelling->note)
        note(given, spelling->note, "");
    if (!spelling->value || strchr(spelling->ours, '=')) {
        g_ptr_array_add(line, g_strdup(spelling->ours));
        return TRUE;
    }
    g_auto(GStrv) values = spelling->convert ? spelling->convert(given->value, error)
                                             : g_strdupv((char *[]){given->value, NULL});
    for (char **value = values; value && *value; value++)
        g_ptr_array_add(line, g_strconcat(spelling->ours, "=", *value, NULL));
    return values != NULL;
}

static gboolean add_option(GPtrArray *line, const TcCommand *command, const Given *given,
                           GError **error)
{
    const TcSpelling *spelling = given->spelling;
    if (!spelling)
        g_ptr_array_add(
            line, g_strconcat("--", given->name, given->value ? "=" : NULL, given->value, NULL));
    else if (spelling->kind == TC_SPELLING_IGNORED)
        note(given, "is ignored: ", spelling->note);
    else if (spelling->kind == TC_SPELLING_OPTION && spelling->ours)
        return add_translated(line, command, given, error);
    return TRUE;
}

GStrv tc_translate(char **arguments, GError **error)
{
    g_autoptr(GArray) options = g_array_new(FALSE, TRUE, sizeof(Given));
    g_array_set_clear_func(options, clear_given);
    if (!read_all_options(&arguments, options, error))
        return NULL;
    const char *action = find_action(options, *arguments, error);
    g_auto(GStrv) opening = action ? g_strsplit(action, " ", -1) : NULL;
    const TcCommand *command = action ? tc_command_find(opening[0], error) : NULL;
    if (!command)
        return NULL;

    g_autoptr(GPtrArray) line = g_ptr_array_new_with_free_func(g_free);
    for (char **word = opening; *word; word++)
        g_ptr_array_add(line, g_strdup(*word));
    for (guint i = 0; i < options->len; i++)
        if (!add_option(line, command, &g_array_index(options, Given, i), error))
            return NULL;
    /* Without the dashes, what follows may be options, such as --redact, that must not be lost. */
    if (!command->runs_program && *arguments && strcmp(*arguments, "--") != 0) {
        tc_usage_error(error, "'%s' is not an option, and %s runs no program", *arguments,
                       command->name);
        return NULL;
    }
    if (!command->runs_program && *arguments && arguments[1])
        tc_output_notice("note: what follows '--' is ignored: no program is run");
    for (; command->runs_program && *arguments; arguments++)
        g_ptr_array_add(line, g_strdup(*arguments));
    g_ptr_array_add(line, NULL);
    return g_strdupv((GStrv)line->pdata);
}
