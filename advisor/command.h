/* The commands of the threadcast program. */
#pragma once

#include <glib.h>

typedef enum {
    TC_EXIT_DATA,
    TC_EXIT_FAILED,
    TC_EXIT_USAGE,
    TC_EXIT_NO_DATA,
    TC_EXIT_PROGRAM_FAILED,
} TcExit;

typedef struct {
    const char *name, *operands, *summary, *example;
    gboolean runs_program;              /* so its options stop at the first operand */
    const GOptionEntry *const *options; /* a NULL-terminated list of tables */
    /* With `error` set, the status follows from the error. */
    TcExit (*run)(char **operands, GError **error);
} TcCommand;

extern const TcCommand tc_annotations_command, tc_calibrate_command, tc_control_command,
    tc_dependencies_command, tc_doctor_command, tc_explain_command, tc_parallelize_command,
    tc_patch_command, tc_report_command, tc_suitability_command, tc_survey_command,
    tc_verify_command;

/* Ends with NULL. */
extern const TcCommand *const tc_commands[];

/* NULL, with a usage error, if there is none. */
const TcCommand *tc_command_find(const char *name, GError **error);

/* Sets a usage error. */
TcExit tc_usage_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
