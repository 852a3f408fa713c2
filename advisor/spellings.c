#include "advisor/spellings.h"

#include "advisor/command.h"

#include <math.h>
#include <string.h>

enum { MOST_DIRECTORIES = 5000 };

/* Passes over hidden directories and links. False if there are too many. */
static gboolean add_tree(GPtrArray *directories, const char *path)
{
    g_ptr_array_add(directories, g_strdup(path));
    g_autoptr(GDir) listing = g_dir_open(path, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *below = g_build_filename(path, name, NULL);
        if (name[0] != '.' && g_file_test(below, G_FILE_TEST_IS_DIR) &&
            !g_file_test(below, G_FILE_TEST_IS_SYMLINK) && !add_tree(directories, below))
            return FALSE;
    }
    return directories->len <= MOST_DIRECTORIES;
}

/* From {all,bin,src,sym}[:p,:r,:rp]=PATH. Every directory serves for every kind of file. */
static GStrv search_directories(const char *value, GError **error)
{
    gboolean keyed =
        g_regex_match_simple("^(all|bin|src|sym)(:[pr]{0,2})?=", value, G_REGEX_RAW, 0);
    gboolean recursive = keyed && g_regex_match_simple("^...:p?r", value, G_REGEX_RAW, 0);
    const char *path = keyed ? strchr(value, '=') + 1 : value;
    g_autoptr(GPtrArray) directories = g_ptr_array_new_with_free_func(g_free);
    if (!recursive) {
        g_ptr_array_add(directories, g_strdup(path));
    } else if (!add_tree(directories, path)) {
        tc_usage_error(error, "--search-dir: %s has over %d directories; name a smaller tree", path,
                       MOST_DIRECTORIES);
        return NULL;
    }
    g_ptr_array_add(directories, NULL);
    return g_strdupv((GStrv)directories->pdata);
}

static GStrv rate_of_interval(const char *value, GError **error)
{
    char *rest;
    double milliseconds = g_ascii_strtod(value, &rest);
    if (*rest || !(milliseconds >= 0.1 && milliseconds <= 100)) {
        tc_usage_error(error, "--interval takes milliseconds from 0.1 to 100, not '%s'", value);
        return NULL;
    }
    g_autofree char *rate = g_strdup_printf("%.0f", round(1000 / milliseconds));
    return g_strdupv((char *[]){rate, NULL});
}

#define ACTION(name, value, ours)                                                                  \
    {                                                                                              \
        name, value, TC_SPELLING_ACTION, ours, NULL, NULL                                          \
    }
#define VIEW(name, value, ours)                                                                    \
    {                                                                                              \
        name, value, TC_SPELLING_VIEW, ours, NULL, NULL                                            \
    }
#define OPTION(name, value, ours, note)                                                            \
    {                                                                                              \
        name, value, TC_SPELLING_OPTION, ours, note, NULL                                          \
    }
#define CONVERTED(name, ours, convert)                                                             \
    {                                                                                              \
        name, "*", TC_SPELLING_OPTION, ours, NULL, convert                                         \
    }
#define IGNORED(name, value, why)                                                                  \
    {                                                                                              \
        name, value, TC_SPELLING_IGNORED, NULL, why, NULL                                          \
    }
#define REFUSED(name, value, instead)                                                              \
    {                                                                                              \
        name, value, TC_SPELLING_REFUSED, NULL, instead, NULL                                      \
    }

static const char as_tasks[] = "is modelled by the OpenMP runtime's task scheduler",
                  not_finalised[] = "a result needs no finalising",
                  no_vectors[] = "threadcast does not analyse vectorisation or offloading",
                  annotate_them[] = "annotate the loops to be analysed",
                  cut_from_csv[] = "sort and filter the output of --format=csv or json";

/* clang-format off */
const TcSpelling tc_spellings[] = {
    ACTION("collect", "survey", "survey"),
    ACTION("collect", "hotspots", "survey"),
    ACTION("collect", "suitability", "suitability"),
    ACTION("collect", "dependencies", "dependencies"),
    ACTION("report", "survey", "report survey"),
    ACTION("report", "hotspots", "report survey"),
    ACTION("report", "top-down", "report survey --view=tree"),
    ACTION("report", "suitability", "report suitability"),
    ACTION("report", "dependencies", "report dependencies"),
    ACTION("report", "annotations", "report annotations"),
    ACTION("report", "summary", "report --brief"),
    ACTION("command", "pause", "control pause"),
    ACTION("command", "resume", "control resume"),
    ACTION("command", "stop", "control stop"),
    VIEW("group-by", "task", "report tasks"),
    VIEW("group-by", "function", "report survey"),
    VIEW("top-down", NULL, "report survey --view=tree"),
    VIEW("bottom-up", NULL, "report survey"),

    {"option-file", "*", TC_SPELLING_FILE, NULL, NULL, NULL},
    OPTION("result-dir", "*", "--project-dir", NULL),
    OPTION("report-output", "*", "--output", NULL),
    OPTION("format", "*", "--format", NULL),
    OPTION("csv-delimiter", ",", "--csv-delimiter=comma", NULL),
    OPTION("csv-delimiter", ";", "--csv-delimiter=semicolon", NULL),
    OPTION("csv-delimiter", "*", "--csv-delimiter", NULL),
    CONVERTED("search-dir", "--search-dir", search_directories),
    CONVERTED("interval", "--rate", rate_of_interval),
    OPTION("duration", "unlimited", "--duration=0", NULL),
    OPTION("quiet", NULL, "--quiet", NULL),
    OPTION("threading-model", "openmp", NULL, NULL),
    OPTION("threading-model", "tbb", "--schedule=tasks", as_tasks),
    OPTION("threading-model", "other", "--schedule=tasks", as_tasks),
    OPTION("reduce-site-overhead", "*", "--reduce-site-overhead", NULL),
    OPTION("reduce-task-overhead", "*", "--reduce-task-overhead", NULL),
    OPTION("reduce-lock-overhead", "*", "--reduce-lock-overhead", NULL),
    OPTION("reduce-lock-contention", "*", "--reduce-lock-contention", NULL),
    OPTION("enable-task-chunking", "*", "--reduce-task-overhead",
           "is modelled as dealing tasks at no cost"),

    IGNORED("auto-finalize", NULL, not_finalised),
    IGNORED("no-auto-finalize", NULL, not_finalised),
    IGNORED("refinalize-survey", NULL, not_finalised),
    IGNORED("data-limit", "*", "a result's size is bounded"),
    IGNORED("verbose", NULL, "there is nothing more to print"),
    IGNORED("show-all-columns", NULL, "all are always shown"),
    IGNORED("trace-mpi", NULL, "ranks are always kept apart"),
    IGNORED("stackwalk-mode", "*", "stacks are always unwound as they are sampled"),
    IGNORED("static-instruction-mix", NULL, no_vectors),
    IGNORED("track-stack-variables", NULL, "they are always checked"),
    IGNORED("filter-reductions", NULL, "reductions are always recognised"),
    IGNORED("target-system", "cpu", "it is the only target"),
    IGNORED("knob", "enable-user-tasks=true", "ITT tasks are always recorded"),

    REFUSED("app-working-dir", "*", "change to that directory first"),
    REFUSED("stop-after", "*", "--duration ends the program"),
    REFUSED("create-project", NULL, "collecting creates the project"),
    REFUSED("snapshot", NULL, "copy the project directory, or send a report made with --redact"),
    REFUSED("import-dir", "*", "copy the result's directory into the project"),
    REFUSED("mark-up-loops", NULL, annotate_them),
    REFUSED("mark-up-list", "*", annotate_them),
    REFUSED("select", "*", annotate_them),
    REFUSED("loops", "*", annotate_them),
    REFUSED("module-filter", "*", "a report takes --module"),
    REFUSED("filter", "*", cut_from_csv),
    REFUSED("limit", "*", cut_from_csv),
    REFUSED("sort-asc", "*", cut_from_csv),
    REFUSED("sort-desc", "*", cut_from_csv),
    REFUSED("flop", NULL, no_vectors),
    REFUSED("enable-cache-simulation", NULL, no_vectors),
    REFUSED("profile-gpu", NULL, no_vectors),
    {0},
};

static const char *const letters[][2] = {
    {"c", "collect"}, {"R", "report"}, {"C", "command"}, {"r", "result-dir"}, {"d", "duration"},
    {"q", "quiet"}, {"v", "verbose"}, {"h", "help"}};
/* clang-format on */

const char *tc_spelling_in_full(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(letters); i++)
        if (strcmp(letters[i][0], name) == 0)
            return letters[i][1];
    return name;
}
