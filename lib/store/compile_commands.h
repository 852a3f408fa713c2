/* A build system's compile_commands.json. */
#pragma once

#include <glib.h>

typedef struct {
    char *file;      /* as it is written there */
    char *directory; /* absolute: where the compiler ran */
    GStrv words;     /* the whole command */
} TcCompileCommand;

/* The TcCompileCommands of the file in `directory`, in order; none if it is missing or damaged. The
 * caller owns the array, which owns them. */
GPtrArray *tc_compile_commands_read(const char *directory);

/* An empty array that owns its TcCompileCommands. */
GPtrArray *tc_compile_commands_new(void);

/* Replaces the file in `directory`. A command that is not UTF-8 is left out. */
gboolean tc_compile_commands_write(const char *directory, const GPtrArray *commands,
                                   GError **error);
