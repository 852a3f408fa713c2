#include "lib/run/build/link_command.h"

#include "lib/base/each.h"
#include "lib/run/build/flags.h"

#include <stdlib.h>

typedef struct {
    const TcReplaySetting *setting;
    const TcStep *step;
    GHashTable *inputs; /* by spelling without dots, and by path */
    GPtrArray *words;
    char *awaiting; /* the linker's option whose value is the next word that the linker gets */
} Link;

static char *spelled(const Link *link, const char *word)
{
    return *word == '/' ? g_strdup(word) : g_strconcat(link->step->directory, "/", word, NULL);
}

static const char *place_of(const Link *link, const TcStepFile *input)
{
    const char *place = tc_mirror_place(link->setting->mirror, input);
    return place ? place : input->spelling;
}

/* The input that `word` names, where it is now; or else `word`. */
static const char *file_word(const Link *link, const char *word)
{
    g_autofree char *plain = g_canonicalize_filename(word, link->step->directory);
    g_autofree char *spelling = spelled(link, word), *real = NULL;
    const TcStepFile *input = g_hash_table_lookup(link->inputs, plain);
    if (!input && (real = realpath(spelling, NULL)))
        input = g_hash_table_lookup(link->inputs, real);
    return input ? place_of(link, input) : word;
}

/* The counterpart of the library that -l found, if the build made it. */
static const char *library_word(const Link *link, const char *name)
{
    g_autofree char *shared = g_strconcat("lib", name, ".so", NULL),
                    *archive = g_strconcat("lib", name, ".a", NULL);
    TC_EACH (TcStepFile, input, link->step->inputs) {
        const char *found = basename(input->spelling);
        if (*name == ':' ? g_str_equal(found, basename(name + 1))
                         : g_str_equal(found, shared) || g_str_equal(found, archive))
            return input->origin ? place_of(link, input) : NULL;
    }
    return NULL;
}

/* Other people's libraries stay where they are, wherever the counterpart runs. */
static char *run_path(const Link *link, const char *list)
{
    g_autofree char *home = g_path_get_dirname(tc_step_product(link->step)->path);
    g_auto(GStrv) folders = g_strsplit(list, ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autoptr(GString) text = g_string_new(*folder);
        g_string_replace(text, "${ORIGIN}", home, 0);
        g_string_replace(text, "$ORIGIN", home, 0);
        g_free(*folder);
        *folder = text->len ? spelled(link, text->str) : g_strdup("");
    }
    return g_strjoinv(":", folders);
}

static void pass(const Link *link, const char *word)
{
    if (link->step->tool != TC_SPY_LINKER)
        tc_words_add(link->words, "-Xlinker", NULL);
    tc_words_add(link->words, word, NULL);
}

static const char dropped_with_value[] = "-soname --soname -h -Map --Map --dependency-file "
                                         "-dependency-file --out-implib";
static const char kept_with_value[] = "-rpath --rpath -R -rpath-link --rpath-link -L "
                                      "--library-path -l --library";

static void pass_with_value(const Link *link, const char *name, const char *value)
{
    if (tc_word_matches(name, dropped_with_value))
        return;
    const gboolean is_library = tc_word_matches(name, "-l --library");
    const char *library = is_library ? library_word(link, value) : NULL;
    g_autofree char *changed = is_library ? g_strdup(value) : run_path(link, value);
    if (!library)
        pass(link, name);
    pass(link, library ? library : changed);
}

static void add_linker_word(Link *link, const char *word)
{
    g_autofree char *awaiting = g_steal_pointer(&link->awaiting);
    const char *equals = strchr(word, '=');
    g_autofree char *name = g_strndup(word, equals ? (size_t)(equals - word) : strlen(word));
    const gboolean has_value =
        tc_word_matches(name, dropped_with_value) || tc_word_matches(name, kept_with_value);
    if (awaiting) {
        pass_with_value(link, awaiting, word);
    } else if (has_value && equals) {
        pass_with_value(link, name, equals + 1);
    } else if (has_value) {
        link->awaiting = g_strdup(word);
    } else if (tc_word_matches(word, "-l* -L*")) {
        pass_with_value(link, word[1] == 'l' ? "-l" : "-L", word + strlen("-l"));
    } else if (*word != '-') {
        pass(link, file_word(link, word));
    } else if (!tc_linker_flag_is_dropped(link->setting->variant->kind, word)) {
        g_autofree char *changed =
            equals ? g_strconcat(name, "=", file_word(link, equals + 1), NULL) : g_strdup(word);
        pass(link, changed);
    }
}

static void add_driver_option(Link *link, const TcOption *option)
{
    const char *library = tc_option_value(option, "-l"), *folder = tc_option_value(option, "-L"),
               *script = tc_option_value(option, "-T");
    if (g_str_has_prefix(option->word, "-Wl,")) {
        g_auto(GStrv) parts = g_strsplit(option->word + strlen("-Wl,"), ",", -1);
        for (char **part = parts; *part; part++)
            add_linker_word(link, *part);
    } else if (option->value && g_str_equal(option->word, "-Xlinker")) {
        add_linker_word(link, option->value);
    } else if (option->word[0] != '-' && link->awaiting) {
        add_linker_word(link, option->word);
    } else if (option->word[0] != '-') {
        tc_words_add(link->words, file_word(link, option->word), NULL);
    } else if (library && library_word(link, library)) {
        tc_words_add(link->words, library_word(link, library), NULL);
    } else if (folder && *folder != '=') {
        g_autofree char *spelling = spelled(link, folder);
        g_ptr_array_add(link->words, g_strconcat("-L", spelling, NULL));
    } else if (script && file_word(link, script) != script) {
        tc_words_add(link->words, "-T", file_word(link, script), NULL);
    } else if (!tc_option_value(option, "-J") &&
               !tc_flag_is_dropped(link->setting->variant->kind, option)) {
        tc_option_add(link->words, option);
    }
}

void tc_link_command_add(GPtrArray *words, const TcReplaySetting *setting, const TcStep *step)
{
    g_autoptr(GHashTable) inputs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TC_EACH (TcStepFile, input, step->inputs) {
        g_hash_table_insert(inputs, g_strdup(input->path), input);
        g_hash_table_insert(inputs, g_canonicalize_filename(input->spelling, NULL), input);
    }
    Link link = {setting, step, inputs, words, NULL};
    TcOption option;
    if (step->tool == TC_SPY_LINKER)
        TC_EACH (char, word, step->words)
            add_linker_word(&link, word);
    else
        for (guint at = 0; tc_option_next(step->words, &at, &option);)
            add_driver_option(&link, &option);
    g_free(link.awaiting);
    if (tc_is_conceded(setting->mirror, step, TC_CONCEDE_INLINE_BODIES))
        pass(&link, "--allow-multiple-definition");
    tc_flags_add_for_link(words, setting->variant, step);
    tc_words_add(words, "-o", tc_mirror_place(setting->mirror, tc_step_product(step)), NULL);
}
