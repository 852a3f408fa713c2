#include "lib/run/build/spy_log.h"

#include "lib/base/each.h"
#include "lib/run/build/options.h"
#include "lib/run/build/step.h"

#include <stdlib.h>

enum { DEEPEST_RESPONSE_FILE = 8 };

/* What one process below the driver opened. */
typedef struct {
    GPtrArray *reads;    /* TcStepFiles, in order */
    GHashTable *seen;    /* their spellings */
    GHashTable *opened;  /* paths, for writing */
    TcStepFile *archive; /* the one whose members come next */
    gboolean is_taken;   /* by a source */
} Process;

typedef struct {
    TcStep *whole; /* with every word, and all that was written */
    GPtrArray *processes;
    GHashTable *by_id, *opened;
    gboolean has_succeeded;
} Command;

static void free_process(gpointer data)
{
    Process *process = data;
    g_ptr_array_unref(process->reads);
    g_hash_table_unref(process->seen);
    g_hash_table_unref(process->opened);
    g_free(process);
}

static Process *process_of(Command *command, const char *id)
{
    Process *process = g_hash_table_lookup(command->by_id, id);
    if (process)
        return process;
    process = g_new(Process, 1);
    *process = (Process){.reads = g_ptr_array_new_with_free_func((GDestroyNotify)tc_step_file_free),
                         .seen = g_hash_table_new(g_str_hash, g_str_equal),
                         .opened = g_hash_table_new(g_str_hash, g_str_equal)};
    g_ptr_array_add(command->processes, process);
    g_hash_table_insert(command->by_id, (char *)id, process);
    return process;
}

static char *spelled(const TcStep *step, const char *word)
{
    return *word == '/' ? g_strdup(word) : g_strconcat(step->directory, "/", word, NULL);
}

/* As libiberty reads them: unlike in a shell, `#` is plain and `\` quotes everywhere. */
static void add_response(TcStep *whole, const char *text, int depth)
{
    for (;;) {
        while (g_ascii_isspace(*text))
            text++;
        if (!*text)
            return;
        g_autoptr(GString) word = g_string_new(NULL);
        for (char quote = 0; *text && (quote || !g_ascii_isspace(*text)); text++)
            if (*text == '\\' && text[1])
                g_string_append_c(word, *++text);
            else if (quote ? *text == quote : *text == '"' || *text == '\'')
                quote ^= *text;
            else
                g_string_append_c(word, *text);
        g_autofree char *path = word->str[0] == '@' ? spelled(whole, word->str + 1) : NULL;
        g_autofree char *inner = NULL;
        if (path && depth < DEEPEST_RESPONSE_FILE && g_file_get_contents(path, &inner, NULL, NULL))
            add_response(whole, inner, depth + 1);
        else
            tc_words_add(whole->words, word->str, NULL);
    }
}

static TcStepFile *file_of(const char *const *values)
{
    return tc_step_file_new(values[0], values[1], values[2][0], values[2] + (values[2][0] != 0));
}

static void take_entry(Command *command, TcSpyEntry entry, const char *id,
                       const char *const *values)
{
    if (entry == TC_SPY_COMMAND && !command->whole) {
        g_autofree char *program = g_build_filename(values[2], values[1], NULL);
        command->whole = tc_step_new(TC_STEP_LINK, values[0][0],
                                     *values[1] == '/' ? values[1] : program, values[2]);
    }
    TcStep *whole = command->whole;
    if (!whole)
        return;
    Process *process = process_of(command, id);
    switch (entry) {
    case TC_SPY_ARGUMENT:
        tc_words_add(whole->words, values[0], NULL);
        break;
    case TC_SPY_RESPONSE:
        add_response(whole, values[0], 0);
        break;
    case TC_SPY_VARIABLE:
        g_ptr_array_add(whole->settings, g_strconcat(values[0], "=", values[1], NULL));
        break;
    case TC_SPY_READ:
        process->archive =
            g_hash_table_add(process->seen, (char *)values[0]) ? file_of(values) : NULL;
        if (process->archive)
            g_ptr_array_add(process->reads, process->archive);
        break;
    case TC_SPY_MEMBER:
        if (process->archive)
            tc_words_add(process->archive->members, values[0], NULL);
        break;
    case TC_SPY_OPENED:
        g_hash_table_add(process->opened, (char *)values[0]);
        g_hash_table_add(command->opened, (char *)values[0]);
        break;
    case TC_SPY_WROTE:
        g_ptr_array_add(whole->outputs, file_of(values));
        break;
    case TC_SPY_SUCCEEDED:
        command->has_succeeded = TRUE;
        break;
    default:
        break;
    }
}

static TcStep *new_part(const TcStep *whole, TcStepKind kind)
{
    TcStep *step = tc_step_new(kind, whole->tool, whole->program, whole->directory);
    TC_EACH (char, setting, whole->settings)
        tc_words_add(step->settings, setting, NULL);
    step->is_fresh = TRUE;
    return step;
}

static gboolean is_binary(const TcStepFile *file)
{
    return file->content == TC_SPY_OBJECT || file->content == TC_SPY_LINKED ||
           file->content == TC_SPY_ARCHIVE;
}

/* By its last part, since the file and its folder may be gone. */
static const TcStepFile *written_as(const TcStep *whole, const char *name)
{
    TC_EACH (TcStepFile, file, whole->outputs)
        if (g_str_equal(basename(file->path), basename(name)))
            return file;
    g_autofree char *spelling = spelled(whole, name), *path = realpath(spelling, NULL);
    TC_EACH (TcStepFile, file, whole->outputs)
        if (!g_strcmp0(file->path, path))
            return file;
    return NULL;
}

/* The source as the first process that is not yet taken read it, if that was a compiler. */
static const TcStepFile *find_source(const Command *command, const char *word, Process **reader)
{
    g_autofree char *spelling = spelled(command->whole, word);
    g_autofree char *plain = g_canonicalize_filename(spelling, NULL);
    TC_EACH (Process, process, command->processes) {
        if (process->is_taken)
            continue;
        TC_EACH (TcStepFile, file, process->reads) {
            g_autofree char *read = g_canonicalize_filename(file->spelling, NULL);
            if (tc_step_file_is_text(file) && g_str_equal(read, plain)) {
                *reader = process;
                return file;
            }
        }
    }
    return NULL;
}

/* Any other file is for the linker, which also reads texts. */
static gboolean is_source_name(const char *word)
{
    const char *dot = strrchr(word, '.');
    return dot &&
           tc_word_matches(dot, ".c .i .ii .cc .cp .cxx .cpp .CPP .c++ .C .h .hh .H .hp "
                                ".hxx .hpp .HPP .h++ .tcc .m .mm .s .S .sx .f .for .ftn .F "
                                ".FOR .FTN .fpp .FPP .f90 .f95 .f03 .f08 .F90 .F95 .F03 .F08");
}

typedef struct {
    const char *output;
    gboolean links, translates, makes_nothing;
} Mode;

static gboolean is_mode_option(const TcOption *option)
{
    return tc_word_matches(option->word, "-c -o* --output --output=* -x*");
}

static Mode mode_of(const TcStep *whole)
{
    Mode mode = {.links = TRUE};
    TcOption option;
    for (guint at = 0; tc_option_next(whole->words, &at, &option);) {
        const char *const names[] = {"-o", "--output", "--output="};
        for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
            if (tc_option_value(&option, names[i]))
                mode.output = tc_option_value(&option, names[i]);
        if (whole->tool == TC_SPY_LINKER)
            continue;
        mode.translates |= tc_word_matches(option.word, "-E -S");
        mode.makes_nothing |= tc_word_matches(option.word, "-M -MM -fsyntax-only");
        mode.links &= !tc_word_matches(option.word, "-c -E -S");
    }
    return mode;
}

static char *default_output(const char *source, const char *suffix)
{
    const char *name = basename(source), *dot = strrchr(name, '.');
    return g_strdup_printf("%.*s%s", (int)(dot ? (size_t)(dot - name) : strlen(name)), name,
                           suffix);
}

static const TcStepFile *precompiled_header(const TcStep *whole)
{
    TC_EACH (TcStepFile, file, whole->outputs)
        if (file->content == TC_SPY_PRECOMPILED)
            return file;
    return NULL;
}

/* An object that the driver links at once has no lasting name or content, so it is given both. */
static void add_passing_object(TcStep *step, TcStep *link, const Mode *mode)
{
    g_autofree char *name = default_output(step->source, ".o");
    g_autofree char *folder = spelled(step, mode->output ? mode->output : "a.out");
    g_autofree char *path = g_strdup_printf("%s.objects/%u/%s", folder, link->inputs->len, name);
    g_autofree char *digest = g_uuid_string_random();
    TcStepFile *object = tc_step_file_new(path, path, TC_SPY_OBJECT, digest);
    tc_step_add_output(step, object);
    tc_step_add_input(link, object);
    tc_words_add(link->words, path, NULL);
    tc_step_file_free(object);
}

static TcStep *compile_step(const Command *command, const Mode *mode, const char *word,
                            const char *language, TcStep *link)
{
    const TcStep *whole = command->whole;
    Process *process = NULL;
    const TcStepFile *source = find_source(command, word, &process);
    if (!source)
        return NULL;
    process->is_taken = TRUE;
    g_autoptr(TcStep) step =
        new_part(whole, mode->translates ? TC_STEP_TRANSLATE : TC_STEP_COMPILE);
    g_free(step->source);
    step->source = g_strdup(word);
    TcOption option;
    for (guint at = 0; tc_option_next(whole->words, &at, &option);)
        if (!is_mode_option(&option) && !tc_option_is_for_linker(&option) &&
            !tc_option_is_side_output(&option))
            tc_option_add(step->words, &option);
    if (language)
        tc_words_add(step->words, "-x", language, NULL);

    tc_step_add_input(step, source);
    TC_EACH (TcStepFile, file, process->reads)
        if (file != source && !is_binary(file) &&
            !g_hash_table_contains(process->opened, file->path))
            tc_step_add_input(step, file);

    g_autofree char *name = default_output(word, mode->translates ? ".s" : ".o");
    const TcStepFile *product = precompiled_header(whole);
    if (product ||
        (!mode->links && (product = written_as(whole, mode->output ? mode->output : name))))
        tc_step_add_output(step, product);
    else if (mode->links)
        add_passing_object(step, link, mode);
    else
        return NULL;
    TC_EACH (TcStepFile, file, whole->outputs)
        if (file->content == TC_SPY_MODULE && g_hash_table_contains(process->opened, file->path))
            tc_step_add_output(step, file);
    return g_steal_pointer(&step);
}

static gboolean is_mentioned(const TcStep *step, const TcStepFile *file)
{
    TC_EACH (char, word, step->words)
        if (strstr(word, basename(file->spelling)))
            return TRUE;
    return FALSE;
}

/* Of texts it keeps those that are named, such as version scripts, and not the driver's own. */
static void add_link_inputs(const Command *command, TcStep *link)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    TC_EACH (Process, process, command->processes)
        TC_EACH (TcStepFile, file, process->reads)
            if (!g_hash_table_contains(command->opened, file->path) &&
                (is_binary(file) || (!process->is_taken && is_mentioned(link, file))) &&
                g_hash_table_add(seen, file->spelling))
                tc_step_add_input(link, file);
}

static void add_driver_steps(const Command *command, GPtrArray *steps)
{
    const TcStep *whole = command->whole;
    const Mode mode = mode_of(whole);
    if (mode.makes_nothing)
        return;
    const gboolean is_driver = whole->tool != TC_SPY_LINKER;
    g_autoptr(TcStep) link = new_part(whole, TC_STEP_LINK);
    const char *language = NULL;
    TcOption option;
    for (guint at = 0; tc_option_next(whole->words, &at, &option);) {
        const char *given = is_driver ? tc_option_value(&option, "-x") : NULL;
        if (given)
            language = g_str_equal(given, "none") ? NULL : given;
        TcStep *step =
            is_driver && option.word[0] != '-' && (language || is_source_name(option.word))
                ? compile_step(command, &mode, option.word, language, link)
                : NULL;
        if (step)
            g_ptr_array_add(steps, step);
        else if (!is_mode_option(&option) && !tc_option_is_side_output(&option))
            tc_option_add(link->words, &option);
    }
    const TcStepFile *product = written_as(whole, mode.output ? mode.output : "a.out");
    if (!mode.links || !product || !is_binary(product))
        return;
    add_link_inputs(command, link);
    tc_step_add_output(link, product);
    if (link->inputs->len)
        g_ptr_array_add(steps, g_steal_pointer(&link));
}

static const TcStepFile *first_binary_read(const Command *command, const char *name)
{
    TC_EACH (Process, process, command->processes)
        TC_EACH (TcStepFile, file, process->reads)
            if (is_binary(file) && (!name || g_str_equal(file->path, name)))
                return file;
    return NULL;
}

/* For the tools of which only the outputs matter. */
static void add_opaque_steps(const Command *command, GPtrArray *steps)
{
    const gboolean edits = command->whole->tool == TC_SPY_EDITOR;
    TC_EACH (TcStepFile, file, command->whole->outputs) {
        const TcStepFile *input = first_binary_read(command, file->path);
        if (!input)
            input = first_binary_read(command, NULL);
        if (!is_binary(file) || (edits && (!input || g_str_equal(input->digest, file->digest))))
            continue;
        TcStep *step = new_part(command->whole, edits ? TC_STEP_EDIT : TC_STEP_OTHER_COMPILER);
        if (edits)
            tc_step_add_input(step, input);
        tc_step_add_output(step, file);
        g_ptr_array_add(steps, step);
    }
}

void tc_spy_log_read(const char *path, GPtrArray *steps)
{
    g_autofree char *bytes = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &bytes, &size, NULL))
        return;
    g_autoptr(GPtrArray) processes = g_ptr_array_new_with_free_func(free_process);
    g_autoptr(GHashTable) by_id = g_hash_table_new(g_str_hash, g_str_equal),
                          opened = g_hash_table_new(g_str_hash, g_str_equal);
    Command command = {.processes = processes, .by_id = by_id, .opened = opened};
    const char *fields[TC_SPY_FIELDS];
    for (gsize at = 0, count = 0; at < size; count++) {
        fields[count % TC_SPY_FIELDS] = bytes + at;
        at += strlen(bytes + at) + 1;
        if (count % TC_SPY_FIELDS == TC_SPY_FIELDS - 1)
            take_entry(&command, fields[0][0], fields[1], fields + 2);
    }
    g_autoptr(TcStep) whole = command.whole;
    if (!command.has_succeeded)
        return;
    if (whole->tool == TC_SPY_EDITOR || whole->tool == TC_SPY_OTHER_COMPILER)
        add_opaque_steps(&command, steps);
    else
        add_driver_steps(&command, steps);
}
