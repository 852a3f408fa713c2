#include "lib/report/text.h"

#include "lib/base/words.h"
#include "lib/report/figures.h"

enum { MOST_FILES = 8, LABEL_WIDTH = 16, FLAGS_WIDTH = 600 };

static void write_speed(TcPage *page, const json_t *program)
{
    const json_t *all = json_object_get(program, "measured"),
                 *last = json_array_get(all, json_array_size(all) - 1);
    guint64 threads = tc_json_count(program, "threads");
    g_autofree char *measured = tc_figure_speedup(tc_json_real(last, "speedup")),
                    *predicted = tc_figure_speedup(tc_json_real(program, "speedup"));
    if (!last)
        tc_page_write(
            page, TC_STRONG,
            ". On one core its speed can only be predicted: about %sx on %" G_GUINT64_FORMAT
            " threads",
            predicted, threads);
    else
        tc_page_write(page, TC_STRONG,
                      ", and the program is %sx faster on %" G_GUINT64_FORMAT " threads (measured)",
                      measured, tc_json_count(last, "threads"));
    if (last && threads > tc_json_count(last, "threads"))
        tc_page_write(page, TC_STRONG, ", about %sx on %" G_GUINT64_FORMAT " (predicted)",
                      predicted, threads);
}

static const char *separator(gsize index, gsize count)
{
    return !index ? " " : index + 1 < count ? ", " : " and ";
}

static void write_compared(TcPage *page, const json_t *outputs)
{
    const json_t *threads = json_object_get(outputs, "threads"),
                 *files = json_object_get(outputs, "files"),
                 *tolerance = json_object_get(outputs, "tolerance"),
                 *largest = json_object_get(outputs, "largest_difference");
    tc_page_write(page, TC_PLAIN, "Compared on");
    for (gsize i = 0; i < json_array_size(threads); i++)
        tc_page_write(page, TC_PLAIN, "%s%" JSON_INTEGER_FORMAT,
                      separator(i, json_array_size(threads)),
                      json_integer_value(json_array_get(threads, i)));
    tc_page_write(page, TC_PLAIN, " threads: the exit status%s",
                  json_is_true(json_object_get(outputs, "standard_output")) ? ", standard output"
                                                                            : "");
    for (gsize i = 0; i < MIN(json_array_size(files), MOST_FILES); i++)
        tc_page_write(page, TC_PLAIN, ", %s", json_string_value(json_array_get(files, i)));
    if (json_array_size(files) > MOST_FILES)
        tc_page_write(page, TC_PLAIN, " and %zu more files", json_array_size(files) - MOST_FILES);
    tc_page_write(page, TC_PLAIN, ".");
    if (tc_json_real(tolerance, "relative") > 0 && tc_json_real(largest, "absolute") <= 0)
        tc_page_write(page, TC_PLAIN,
                      " The patch reorders sums of reals, but no printed digit changed.");
    else if (tc_json_real(tolerance, "relative") > 0)
        tc_page_write(page, TC_PLAIN,
                      " The patch reorders sums of reals, so those may differ by %g of their size, "
                      "or by %g. The largest differences were %.2g and %.2g.",
                      tc_json_real(tolerance, "relative"), tc_json_real(tolerance, "absolute"),
                      tc_json_real(largest, "relative"), tc_json_real(largest, "absolute"));
    tc_page_end_line(page);
}

static void write_masks(TcPage *page, const json_t *masks, gsize most)
{
    g_autoptr(GRegex) spaces = g_regex_new(" +", 0, 0, NULL);
    for (gsize i = 0; i < MIN(json_array_size(masks), most); i++) {
        const json_t *mask = json_array_get(masks, i);
        const char *file = tc_json_string(mask, "file"), *label = tc_json_string(mask, "label");
        page->indent = 4;
        tc_page_write(page, TC_FAINT, "  not compared, as it comes from the %s: ",
                      tc_json_string(mask, "varies_with"));
        if (!tc_json_count(mask, "line"))
            tc_page_write(page, TC_FAINT, "part of the name of %s", file);
        else
            tc_page_write(page, TC_FAINT, "%sline %" G_GUINT64_FORMAT " of %s",
                          tc_json_count(mask, "field") ? "a field in " : "",
                          tc_json_count(mask, "line"), file ? file : "the output");
        g_autofree char *spaced = tc_text_printable(label ? label : ""),
                        *printable = g_regex_replace_literal(spaces, spaced, -1, 0, " ", 0, NULL),
                        *end = tc_text_cut(printable, LABEL_WIDTH, TRUE);
        if (*end)
            tc_page_write(page, TC_FAINT, ", after '%s'", end);
        tc_page_end_line(page);
    }
    if (json_array_size(masks) > most)
        tc_page_write(page, TC_FAINT, "  and %zu more, which --format json lists",
                      json_array_size(masks) - most);
}

void tc_text_proof(TcPage *page, const json_t *report, gsize most_listed)
{
    const json_t *outputs = json_object_get(report, "outputs"),
                 *patch = json_object_get(report, "patch");
    g_autofree char *loops =
                        tc_words_count(json_array_size(json_object_get(report, "loops")), "loop"),
                    *files = tc_words_count(tc_json_count(patch, "files"), "file");
    tc_page_write(page, TC_STRONG, "The patch threads %s in %s. The output is the same%s", loops,
                  files,
                  tc_json_real(json_object_get(outputs, "largest_difference"), "absolute") > 0
                      ? " but for rounding"
                      : "");
    write_speed(page, json_object_get(report, "program"));
    tc_page_write(page, TC_STRONG, ". Build it with -fopenmp.");
    tc_page_skip(page);
    tc_page_write(
        page, TC_PLAIN,
        "It was built with your own commands and -fopenmp, which for the hottest file makes: ");
    tc_page_write_clipped(page, TC_PLAIN, tc_json_string(patch, "flags"), FLAGS_WIDTH);
    tc_page_end_line(page);
    write_compared(page, outputs);
    write_masks(page, json_object_get(outputs, "masked"), most_listed);
    tc_page_skip(page);
}
