#include "lib/source/language.h"

#include "lib/source/code.h"
#include "lib/source/pattern.h"

#include <string.h>

/* For text read as C, where a continuation mark may stand between the two words. */
static const char fortran_call_expression[] = "(?i)\\bcall ?(?:& ?)?(?:\\S ?)?annotate_";

/* A statement in the label field, or a line that ends in an ampersand before column 73. */
static const char free_form_expression[] =
    "(?im)^(?:[abe-z]|call ?annotate_|do | {1,4}[a-z]|[^c*!\\n][^!\\n]{0,70}& *$)";

TcLanguage tc_language_of(const char *path)
{
    static const char *const c[] = {"c",   "h",   "cc",  "cp",  "cpp", "cxx", "c++",
                                    "hh",  "hpp", "hxx", "h++", "inl", "ipp", "icc",
                                    "tcc", "tpp", "txx", "cu",  "cuh", NULL};
    static const char *const fixed_form[] = {"f", "for", "ftn", "f77", "fpp", NULL};
    static const char *const free_form[] = {"f90", "f95", "f03", "f08", "f18", "f23", NULL};

    const char *dot = strrchr(path, '.');
    g_autofree char *suffix = g_ascii_strdown(dot ? dot + 1 : "", -1);
    if (g_strv_contains(c, suffix))
        return TC_LANGUAGE_C;
    if (g_strv_contains(fixed_form, suffix))
        return TC_LANGUAGE_FIXED_FORTRAN;
    return g_strv_contains(free_form, suffix) ? TC_LANGUAGE_FREE_FORTRAN : TC_LANGUAGE_UNKNOWN;
}

static gboolean matches(const char *expression, const GString *text)
{
    g_autoptr(TcPattern) pattern = tc_pattern_new(expression);
    return tc_pattern_find(pattern, text->str, text->len, 0);
}

TcLanguage tc_language_of_text(const char *path, const GString *text)
{
    const TcLanguage by_suffix = tc_language_of(path);
    const gboolean is_header = g_str_has_suffix(path, ".h") || g_str_has_suffix(path, ".H");
    if ((by_suffix != TC_LANGUAGE_UNKNOWN && !is_header) ||
        !matches("(?i)annotate(?:_| *::)", text))
        return by_suffix;
    g_autoptr(TcCode) as_c = tc_code_from_c(text);
    if (!matches(fortran_call_expression, as_c->mask))
        return TC_LANGUAGE_C;
    return matches(free_form_expression, text) ? TC_LANGUAGE_FREE_FORTRAN
                                               : TC_LANGUAGE_FIXED_FORTRAN;
}
