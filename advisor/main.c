#include "advisor/options.h"
#include "advisor/output.h"
#include "advisor/suggest.h"
#include "lib/error.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const TcCommand *const commands[] = {
    &tc_survey_command,    &tc_suitability_command, &tc_report_command,
    &tc_verify_command,    &tc_annotations_command, &tc_control_command,
    &tc_calibrate_command, &tc_explain_command,     &tc_doctor_command,
};

static void print_overview(FILE *stream)
{
    fputs("threadcast predicts what threading would gain in a serial C, C++ or Fortran program.\n\n"
          "usage: threadcast COMMAND [OPTION...]\n\n",
          stream);
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(stream, "  %-14s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nexample: threadcast suitability -- ./app input.dat\n\n"
          "'threadcast COMMAND --help' lists a command's options.\n",
          stream);
}

static const TcCommand *find_command(const char *name, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
        g_ptr_array_add(names, (gpointer)commands[i]->name);
    }
    g_autofree char *hint = tc_suggest(name, names, "");
    tc_usage_error(error, "'%s' is not a command%s", name, hint);
    return NULL;
}

/* A file opened where a closed standard stream was would be written to as that stream. The program
 * still finds them closed. */
static void occupy_standard_streams(void)
{
    int descriptor;
    do
        descriptor = open("/dev/null", O_RDWR | O_CLOEXEC);
    while (descriptor >= 0 && descriptor <= STDERR_FILENO);
    if (descriptor >= 0)
        close(descriptor);
}

static void do_nothing(int number)
{
    (void)number;
}

/* A write past `ulimit -f` then fails, and does not kill. Unlike SIG_IGN, a handler is not passed
 * on to the program. */
static void survive_file_size_limit(void)
{
    struct sigaction inherited;
    if (sigaction(SIGXFSZ, NULL, &inherited) == 0 && inherited.sa_handler == SIG_DFL)
        sigaction(SIGXFSZ, &(struct sigaction){.sa_handler = do_nothing}, NULL);
}

int main(int count, char **arguments)
{
    occupy_standard_streams();
    survive_file_size_limit();
    const char *word = count > 1 ? arguments[1] : "";
    gboolean help =
        strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
    if (count < 2 || (help && count == 2)) {
        print_overview(help ? stdout : stderr);
        return help ? TC_EXIT_DATA : TC_EXIT_USAGE;
    }
    if (strcmp(word, "--version") == 0)
        return puts("threadcast " PACKAGE_VERSION) < 0;

    g_autoptr(GError) error = NULL;
    const TcCommand *command = find_command(help ? arguments[2] : word, &error);
    g_auto(GStrv) operands =
        command && !help ? tc_options_parse(command, arguments + 1, &help, &error) : NULL;
    TcExit status = TC_EXIT_DATA;
    if (command && help)
        tc_options_print_help(command);
    else if (operands)
        status = command->run(operands, &error);
    if (!error)
        return (int)status;
    tc_output_notice(error->message);
    if (!g_error_matches(error, TC_ERROR, TC_ERROR_USAGE))
        return TC_EXIT_FAILED;
    fprintf(stderr, "See 'threadcast %s%s--help'.\n", command ? command->name : "",
            command ? " " : "");
    return TC_EXIT_USAGE;
}
