#include "advisor/complete.h"

#include "advisor/options.h"
#include "lib/diagnose/catalog.h"
#include "lib/model/schedule.h"
#include "lib/report/csv_tables.h"

#include <stdio.h>
#include <string.h>

static void offer(const char *typed, const char *prefix, const char *word)
{
    g_autofree char *candidate = g_strconcat(prefix, word, NULL);
    if (g_str_has_prefix(candidate, typed))
        puts(candidate);
}

static void offer_values(const char *typed, const GOptionEntry *option)
{
    const char *value = option->arg_description;
    g_auto(GStrv) choices = tc_option_choices(option);
    for (char **choice = choices; choice && *choice; choice++)
        offer(typed, "", *choice);
    if (strcmp(value, "FILE") == 0 || strcmp(value, "DIR") == 0)
        puts(value[0] == 'F' ? ":files" : ":directories");
    for (TcScheduleKind kind = 0; strcmp(value, "SCHEDULE") == 0 && kind <= TC_TASKS; kind++) {
        g_autofree char *name = tc_schedule_format((TcSchedule){.kind = kind});
        offer(typed, "", name);
    }
    g_autoptr(GPtrArray) tables = tc_csv_table_names(NULL);
    for (guint i = 0; strcmp(value, "TABLE") == 0 && i < tables->len; i++)
        offer(typed, "", tables->pdata[i]);
}

/* In a command's usage, a word in lower case stands for itself. */
static void offer_operands(const char *typed, const TcCommand *command)
{
    g_auto(GStrv) words = g_strsplit_set(command->operands, "[]()|. ", -1);
    if (command->runs_program || g_strv_contains((const char *const *)words, "SOURCE")) {
        puts(command->runs_program ? ":programs" : ":files");
        return;
    }
    for (char **word = words; *word; word++) {
        if (g_ascii_islower(**word))
            offer(typed, "", *word);
        for (const TcCatalogEntry *entry = tc_catalog; strcmp(*word, "ID") == 0 && entry->id;
             entry++)
            offer(typed, "", entry->id);
    }
}

static void offer_options(const char *typed, const TcCommand *command)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    tc_options_add_names(command, names);
    for (guint i = 0; i < names->len; i++)
        offer(typed, "--", names->pdata[i]);
    offer(typed, "--", "help");
}

static void complete_command_line(const TcCommand *command, char **words)
{
    const GOptionEntry *awaited = NULL;
    gboolean options_ended = FALSE;
    for (; words[1]; words++) {
        /* Bash makes three words of --format=csv, and of rows=10. */
        if (strcmp(*words, "=") == 0 || (!awaited && strcmp(words[-1], "=") == 0))
            continue;
        if (awaited) {
            awaited = NULL;
        } else if (!options_ended && g_str_has_prefix(*words, "--")) {
            const GOptionEntry *option = tc_option_find(command, *words + 2);
            awaited = option && option->arg != G_OPTION_ARG_NONE ? option : NULL;
            options_ended = !(*words)[2];
        } else if (command->runs_program) {
            puts(":files");
            return;
        }
    }
    if (awaited)
        offer_values(strcmp(*words, "=") == 0 ? "" : *words, awaited);
    else if (**words == '-' && !options_ended)
        offer_options(*words, command);
    else
        offer_operands(*words, command);
}

void tc_complete(char **words)
{
    if (!words[0])
        return;
    if (!words[1] || (strcmp(words[0], "help") == 0 && !words[2])) {
        for (const TcCommand *const *command = tc_commands; *command; command++)
            offer(words[words[1] != NULL], "", (*command)->name);
        if (words[0][0] == '-') {
            offer(words[0], "--", "help");
            offer(words[0], "--", "version");
        }
        return;
    }
    const TcCommand *command = tc_command_find(words[0], NULL);
    if (command)
        complete_command_line(command, words + 1);
    else
        puts(":files");
}
