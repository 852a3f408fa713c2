#include "advisor/help.h"

#include "advisor/options.h"
#include "lib/report/page.h"

enum { HELP_COLUMN = 28 };

void tc_help_overview(FILE *stream)
{
    fputs("threadcast predicts what threading would gain in a serial C, C++ or Fortran program.\n\n"
          "usage: threadcast COMMAND [OPTION...]\n\n",
          stream);
    for (const TcCommand *const *command = tc_commands; *command; command++)
        fprintf(stream, "  %-14s%s\n", (*command)->name, (*command)->summary);
    fputs("\nexample: threadcast suitability -- ./app input.dat\n\n"
          "'threadcast COMMAND --help' lists a command's options. Intel Advisor's command lines\n"
          "work too, as in: threadcast --collect=survey --project-dir=runs -- ./app\n",
          stream);
}

static void write_option(TcPage *page, const GOptionEntry *option)
{
    g_autofree char *usage = g_strjoin(" ", option->long_name, option->arg_description, NULL);
    tc_page_write(page, TC_PLAIN, "  --%s", usage);
    if (page->column >= HELP_COLUMN)
        tc_page_end_line(page);
    page->indent = HELP_COLUMN;
    tc_page_write(page, TC_PLAIN, "%*s%s", (int)(HELP_COLUMN - page->column), "",
                  option->description);
    tc_page_end_line(page);
}

void tc_help_command(const TcCommand *command)
{
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) options = tc_options_of(command);
    TcPage page = {.text = text};
    tc_page_write(&page, TC_PLAIN, "usage: threadcast %s [OPTION...] %s", command->name,
                  command->operands);
    tc_page_skip(&page);
    tc_page_write(&page, TC_PLAIN, "%c%s.", g_ascii_toupper(command->summary[0]),
                  command->summary + 1);
    tc_page_skip(&page);
    for (guint i = 0; i < options->len; i++)
        write_option(&page, options->pdata[i]);
    tc_page_skip(&page);
    printf("%sexample: threadcast %s %s\n", text->str, command->name, command->example);
}
