/* Reads a command's options, and holds those that several commands share. */
#pragma once

#include "advisor/command.h"

/* Text options are read as file names, which GLib leaves as the bytes that were typed. */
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
void tc_options_print_help(const TcCommand *command);

extern const GOptionEntry tc_project_options[], tc_result_options[], tc_search_options[];

const char *tc_option_project(void);
const char *tc_option_result(void); /* NULL for the newest */
GStrv tc_option_search_dirs(void);  /* NULL if none was given */
