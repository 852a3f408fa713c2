#include "lib/binary/algorithms.h"

#include <glib.h>
#include <string.h>

/* libc++ has an inline namespace, and the algorithms on ranges are objects of classes like
 * __transform_fn. gcc gives no namespace for an instance that is made for a lambda. */
static const char expression[] =
    "^(?:std::(?:__\\w+::)?(ranges::)?(?:__)?)?(accumulate|adjacent_difference|copy|copy_n|count|"
    "count_"
    "if|"
    "fill|fill_n|for_each|for_each_n|generate|generate_n|inner_product|iota|max_element|"
    "min_element|minmax_element|reduce|replace|replace_if|transform|transform_reduce)"
    "(?:_fn|::__fn)?(?!\\w)";

const char *tc_algorithm_named(const char *function, const char *file)
{
    static GRegex *regex;
    if (!function ||
        !(g_str_has_prefix(function, "std::") || (file && strstr(file, "/include/c++/"))))
        return NULL;
    if (g_once_init_enter(&regex))
        g_once_init_leave(&regex, g_regex_new(expression, G_REGEX_RAW, 0, NULL));
    if (g_str_has_prefix(function, "operator()") && g_str_has_suffix(file, "/bits/ranges_algo.h"))
        return "an algorithm of std::ranges";
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, function, 0, &match))
        return NULL;
    g_autofree char *name = g_match_info_expand_references(match, "std::\\1\\2", NULL);
    return g_intern_string(name);
}
