#include "lib/report/html_figures.h"

#include "lib/base/words.h"
#include "lib/report/figures.h"

/* The charts label parts of a bar with any share, in steps of one in this many. */
enum { SHARE_STEPS = 10000 };

typedef enum { SPEEDUP, MEASURED, PERCENT, FINE_PERCENT, ERROR, DURATION, TRAFFIC, KINDS } Kind;

static const struct {
    const char *name;
    char *(*format)(double number);
} kinds[KINDS] = {
    [SPEEDUP] = {"speedup", tc_figure_speedup},
    [MEASURED] = {"measured", tc_figure_measured},
    [PERCENT] = {"percent", tc_figure_percent},
    [FINE_PERCENT] = {"fine_percent", tc_figure_fine_percent},
    [ERROR] = {"error", tc_figure_error},
    [DURATION] = {"duration", tc_words_seconds},
    [TRAFFIC] = {"traffic", tc_figure_traffic},
};

/* A number is of each kind whose suffix ends the name of its member, or of the object it is in. */
static const struct {
    const char *suffix;
    Kind kind;
} members[] = {
    {"speedup", SPEEDUP},
    {"low", SPEEDUP},
    {"high", SPEEDUP},
    {"ceiling", SPEEDUP},
    {"measured", MEASURED},
    {"predicted", MEASURED},
    {"share", PERCENT},
    {"total_share", FINE_PERCENT},
    {"self_share", FINE_PERCENT},
    {"error", ERROR},
    {"seconds", DURATION},
    {"percentiles", DURATION},
    {"bytes_per_second", TRAFFIC},
};

/* `wanted` has a bit for each kind that the numbers in `value` are of. */
static void gather(GArray **numbers, json_t *value, guint wanted)
{
    gsize i;
    const char *name;
    json_t *part;
    for (Kind kind = 0; json_is_number(value) && kind < KINDS; kind++)
        if (wanted & 1u << kind)
            g_array_append_vals(numbers[kind], &(double){json_number_value(value)}, 1);
    json_array_foreach (value, i, part)
        gather(numbers, part, wanted);
    json_object_foreach (value, name, part) {
        guint named = 0;
        for (gsize row = 0; row < G_N_ELEMENTS(members); row++)
            named |= g_str_has_suffix(name, members[row].suffix) ? 1u << members[row].kind : 0;
        gather(numbers, part, wanted | named);
    }
}

static int rising(gconstpointer first, gconstpointer second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static json_t *describe_scale(GArray *numbers, Kind kind)
{
    json_t *from = json_array(), *texts = json_array();
    g_autofree char *last = NULL;
    g_array_sort(numbers, rising);
    for (guint i = 0; i < numbers->len; i++) {
        double number = g_array_index(numbers, double, i);
        g_autofree char *text = kinds[kind].format(number);
        if (g_strcmp0(text, last) == 0)
            continue;
        json_array_append_new(from, json_real(number));
        json_array_append_new(texts, json_string(text));
        g_free(last);
        last = g_steal_pointer(&text);
    }
    return json_pack("{so so}", "from", from, "texts", texts);
}

json_t *tc_html_figures(const json_t *document)
{
    GArray *numbers[KINDS];
    for (Kind kind = 0; kind < KINDS; kind++) /* the page shows an absent figure as 0 */
        numbers[kind] = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(double)), 1);
    for (guint step = 1; step <= SHARE_STEPS; step++)
        g_array_append_vals(numbers[PERCENT], &(double){(double)step / SHARE_STEPS}, 1);
    gather(numbers, (json_t *)document, 0);
    json_t *scales = json_object();
    for (Kind kind = 0; kind < KINDS; kind++) {
        json_object_set_new(scales, kinds[kind].name, describe_scale(numbers[kind], kind));
        g_array_unref(numbers[kind]);
    }
    return scales;
}
