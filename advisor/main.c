#include "advisor/complete.h"
#include "advisor/help.h"
#include "advisor/installation.h"
#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/suggest.h"
#include "advisor/translate.h"
#include "lib/base/error.h"
#include "lib/source/c/parse.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

const TcCommand *const tc_commands[] = {
    &tc_parallelize_command,
    &tc_survey_command,
    &tc_suitability_command,
    &tc_dependencies_command,
    &tc_report_command,
    &tc_patch_command,
    &tc_verify_command,
    &tc_annotations_command,
    &tc_control_command,
    &tc_calibrate_command,
    &tc_explain_command,
    &tc_doctor_command,
    NULL,
};

const TcCommand *tc_command_find(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const TcCommand *const *command = tc_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0)
            return *command;
        g_ptr_array_add(names, (gpointer)(*command)->name);
    }
    g_ptr_array_add(names, "help");
    g_autofree char *hint =
        strchr(name, '/')              ? g_strdup("; to run a program, put 'survey --' before it")
        : strcmp(name, "collect") == 0 ? g_strdup("; use survey, suitability or dependencies")
                                       : tc_suggest(name, names, "");
    tc_usage_error(error, "'%s' is not a command%s", name, hint);
    return NULL;
}

/* A file opened where a closed standard stream was would be used as that stream. What takes its
 * place fails every read and write as a closed one does, and the program still finds it closed. */
static void occupy_standard_streams(void)
{
    int descriptor;
    do
        descriptor = open("/", O_PATH | O_CLOEXEC);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

static void do_nothing(int number)
{
    (void)number;
}

/* The write that raises this signal then fails, and does not kill. Unlike SIG_IGN, a handler is not
 * passed on to the program. */
static void survive(int number)
{
    struct sigaction inherited;
    if (sigaction(number, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
        sigaction(number, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

/* `arguments` starts with the command's name. */
static TcExit run_command(char **arguments, gboolean help, const TcCommand **command,
                          GError **error)
{
    if (!(*command = tc_command_find(arguments[0], error)))
        return TC_EXIT_USAGE;
    if ((*command)->runs_program) /* a message that nobody reads must not end the collection */
        survive(SIGPIPE);
    g_auto(GStrv) operands = help ? NULL : tc_options_parse(*command, arguments, &help, error);
    if (help && !*error)
        tc_help_command(*command);
    return operands && !help ? (*command)->run(operands, error) : TC_EXIT_DATA;
}

static TcExit dispatch(char **arguments, const TcCommand **command, GError **error)
{
    static const char *const helps[] = {"--help", "-help", "-h", "help", NULL};
    static const char *const versions[] = {"--version", "-version", "-V", NULL};
    gboolean help = arguments[0] && g_strv_contains(helps, arguments[0]);
    if (!arguments[help]) {
        tc_help_overview(help ? stdout : stderr);
        return help ? TC_EXIT_DATA : TC_EXIT_USAGE;
    }
    if (g_strv_contains(versions, arguments[0])) {
        puts("threadcast " PACKAGE_VERSION);
        return TC_EXIT_DATA;
    }
    if (strcmp(arguments[0], "--complete") == 0) {
        tc_complete(arguments + 1);
        return TC_EXIT_DATA;
    }
    if (help || arguments[0][0] != '-')
        return run_command(arguments + help, help, command, error);
    g_auto(GStrv) translated = tc_translate(arguments, error);
    return translated ? run_command(translated, FALSE, command, error) : TC_EXIT_USAGE;
}

int main(int count, char **arguments)
{
    gboolean wants_messages = fcntl(STDERR_FILENO, F_GETFD) >= 0;
    occupy_standard_streams();
    survive(SIGXFSZ);
    g_autofree char *parser = tc_installed_file(TC_C_PARSER_FILE, NULL);
    tc_c_parser_set_path(parser);
    g_autoptr(GError) error = NULL;
    const TcCommand *command = NULL;
    TcExit status = dispatch(arguments + (count > 0), &command, &error);
    if (!error && tc_output_close(stdout, "standard output", &error))
        return status == TC_EXIT_DATA && wants_messages && ferror(stderr) ? TC_EXIT_FAILED
                                                                          : (int)status;
    tc_output_notice(error->message);
    if (!g_error_matches(error, TC_ERROR, TC_ERROR_USAGE))
        return TC_EXIT_FAILED;
    fprintf(stderr, "See 'threadcast %s%s--help'.\n", command ? command->name : "",
            command ? " " : "");
    return TC_EXIT_USAGE;
}
