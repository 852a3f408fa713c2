#include "lib/base/words.h"

#include <signal.h>
#include <string.h>

char *tc_words_count(guint64 count, const char *noun)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%" G_GUINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert_c(text, at, ',');
    if (noun)
        g_string_append_printf(text, " %s%s", noun,
                               count == 1                    ? ""
                               : g_str_has_suffix(noun, "s") ? "es"
                                                             : "s");
    return g_string_free(text, FALSE);
}

char *tc_words_ranges(const GArray *ranges, guint most)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(ranges->len, most); i++) {
        const guint *range = (const guint *)ranges->data + 2 * (gsize)i;
        g_string_append_printf(text, "%s%u", i ? ", " : "", range[0]);
        if (range[1] > range[0])
            g_string_append_printf(text, "-%u", range[1]);
    }
    return g_string_free(g_string_append(text, ranges->len > most ? " and more" : ""), FALSE);
}

char *tc_words_times(guint64 count)
{
    return count == 1 ? g_strdup("once") : tc_words_count(count, "time");
}

char *tc_words_seconds(double seconds)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    gsize unit = 0;
    for (; seconds > 0 && seconds < 0.9995 && unit + 1 < G_N_ELEMENTS(units); unit++)
        seconds *= 1000;
    return g_strdup_printf("%.*f %s",
                           seconds >= 99.95 || seconds == 0 ? 0
                           : seconds >= 9.995               ? 1
                                                            : 2,
                           seconds, units[unit]);
}

char *tc_words_duration(double seconds)
{
    double minutes = seconds / 60;
    return seconds < 119.5   ? g_strdup_printf("%.0f s", seconds)
           : minutes < 119.5 ? g_strdup_printf("%.0f min", minutes)
                             : g_strdup_printf("%.1f h", minutes / 60);
}

char *tc_words_signal(int number)
{
#define NAMED(signal) [signal] = #signal
    static const char *const names[] = {
        NAMED(SIGHUP),  NAMED(SIGINT),  NAMED(SIGQUIT), NAMED(SIGILL),  NAMED(SIGTRAP),
        NAMED(SIGABRT), NAMED(SIGBUS),  NAMED(SIGFPE),  NAMED(SIGKILL), NAMED(SIGUSR1),
        NAMED(SIGSEGV), NAMED(SIGUSR2), NAMED(SIGPIPE), NAMED(SIGALRM), NAMED(SIGTERM),
        NAMED(SIGXCPU), NAMED(SIGXFSZ), NAMED(SIGSYS)};
    if (number > 0 && (gsize)number < G_N_ELEMENTS(names) && names[number])
        return g_strdup_printf("%s (%s)", names[number], g_strsignal(number));
    return g_strdup_printf("signal %d", number);
}

char *tc_words_shell(const char *text)
{
    gboolean plain =
        text[0] && !text[strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-+=.,/:@%")];
    return plain ? g_strdup(text) : g_shell_quote(text);
}
