#pragma once

#include <glib.h>

#define TC_ERROR g_quark_from_static_string("threadcast")

typedef enum {
    TC_ERROR_FAILED,
    TC_ERROR_USAGE,
    TC_ERROR_DAMAGED,
    TC_ERROR_TRUNCATED,
    TC_ERROR_TOO_NEW,
} TcError;

/* Sets a GFileError from an errno, with the message "<subject>: <reason>". Returns false. */
static inline gboolean tc_fail_with_errno(GError **error, int number, const char *subject)
{
    g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(number), "%s: %s", subject,
                g_strerror(number));
    return FALSE;
}
