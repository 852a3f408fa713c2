#include "lib/store/compile_commands.h"

#include <jansson.h>

static void free_command(gpointer data)
{
    TcCompileCommand *command = data;
    g_free(command->file);
    g_free(command->directory);
    g_strfreev(command->words);
    g_free(command);
}

static GStrv words_of(const json_t *entry)
{
    const json_t *arguments = json_object_get(entry, "arguments");
    const char *command = json_string_value(json_object_get(entry, "command"));
    GStrv words = NULL;
    if (!arguments && command && g_shell_parse_argv(command, NULL, &words, NULL))
        return words;
    words = g_new0(char *, json_array_size(arguments) + 1);
    for (size_t i = 0; i < json_array_size(arguments); i++) {
        const char *word = json_string_value(json_array_get(arguments, i));
        words[i] = g_strdup(word ? word : "");
    }
    return words;
}

GPtrArray *tc_compile_commands_new(void)
{
    return g_ptr_array_new_with_free_func(free_command);
}

GPtrArray *tc_compile_commands_read(const char *directory)
{
    GPtrArray *commands = tc_compile_commands_new();
    g_autofree char *path = g_build_filename(directory, "compile_commands.json", NULL);
    json_t *all = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_load_file(path, 0, NULL) : NULL;
    for (size_t i = 0; i < json_array_size(all); i++) {
        const json_t *entry = json_array_get(all, i);
        const char *file = json_string_value(json_object_get(entry, "file")),
                   *home = json_string_value(json_object_get(entry, "directory"));
        if (!file || !home || !g_path_is_absolute(home))
            continue;
        TcCompileCommand *command = g_new(TcCompileCommand, 1);
        *command = (TcCompileCommand){g_strdup(file), g_strdup(home), words_of(entry)};
        g_ptr_array_add(commands, command);
    }
    json_decref(all);
    return commands;
}

static json_t *entry_of(const TcCompileCommand *command)
{
    json_t *arguments = json_array();
    for (char **word = command->words; *word; word++)
        if (json_array_append_new(arguments, json_string(*word))) {
            json_decref(arguments);
            return NULL;
        }
    return json_pack("{so ss ss}", "arguments", arguments, "directory", command->directory, "file",
                     command->file);
}

gboolean tc_compile_commands_write(const char *directory, const GPtrArray *commands, GError **error)
{
    json_t *all = json_array();
    for (guint i = 0; i < commands->len; i++)
        json_array_append_new(all, entry_of(commands->pdata[i]));
    g_autofree char *text = json_dumps(all, JSON_INDENT(1));
    json_decref(all);
    g_autofree char *path = g_build_filename(directory, "compile_commands.json", NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, error);
}
