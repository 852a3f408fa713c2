/* Reads a command's options, and holds those that several commands share. */
#pragma once

#include "advisor/command.h"

/* Text options are read as file names, which GLib leaves as the bytes that were typed. A `value`
 * such as "text|json" lists the choices: nothing else is accepted, and the shell completes them. */
#define TC_TEXT_OPTION(name, variable, value, help)                                                \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, variable, help, value                                   \
    }
#define TC_LIST_OPTION(name, variable, value, help)                                                \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, variable, help, value                             \
    }
#define TC_FLAG_OPTION(name, variable, help)                                                       \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, variable, help, NULL                                        \
    }

/* `arguments` starts with the command's name. Returns the operands, which the caller owns. */
GStrv tc_options_parse(const TcCommand *command, char **arguments, gboolean *help, GError **error);

/* All of a command's GOptionEntry. The caller owns the array. */
GPtrArray *tc_options_of(const TcCommand *command);
void tc_options_add_names(const TcCommand *command, GPtrArray *names);
const GOptionEntry *tc_option_find(const TcCommand *command, const char *name);

/* Of text options, lists and flags. */
gboolean tc_option_is_given(const GOptionEntry *option);
gboolean tc_options_are_given(const GOptionEntry *options); /* any of them */

/* The choices that an option lists, or NULL. The caller frees them. */
GStrv tc_option_choices(const GOptionEntry *option);

/* Where `choice` stands among an option's `choices`, from 0. */
guint tc_option_choice(const char *choices, const char *choice);

extern const GOptionEntry tc_project_options[], tc_result_options[], tc_search_options[],
    tc_storing_options[];

const char *tc_option_project(void);
const char *tc_option_result(void); /* NULL for the newest */
GStrv tc_option_search_dirs(void);  /* NULL if none was given */
gboolean tc_option_no_source(void);
