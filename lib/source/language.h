/* Which language a source file is in. */
#pragma once

#include <glib.h>

typedef enum {
    TC_LANGUAGE_UNKNOWN,
    TC_LANGUAGE_C, /* and C++ */
    TC_LANGUAGE_FIXED_FORTRAN,
    TC_LANGUAGE_FREE_FORTRAN,
} TcLanguage;

static inline gboolean tc_language_is_fortran(TcLanguage language)
{
    return language == TC_LANGUAGE_FIXED_FORTRAN || language == TC_LANGUAGE_FREE_FORTRAN;
}

/* By its suffix alone. */
TcLanguage tc_language_of(const char *path);

/* An included file may have any suffix, and `.h` is Fortran's too. There the spelling of its
 * annotations decides, if it has any. `text` is from tc_text_normalize. */
TcLanguage tc_language_of_text(const char *path, const GString *text);
