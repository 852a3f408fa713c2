#include "lib/run/trial/saved_run.h"

#include "lib/base/each.h"
#include "lib/run/trial/paths.h"

#include <string.h>

enum { LINES_AHEAD = 32, SNIFFED_BYTES = 4096 };

static void output_free(gpointer data)
{
    TcOutput *output = data;
    g_free(output->name);
    g_free(output->path);
    g_free(output);
}

void tc_saved_run_free(TcSavedRun *run)
{
    g_ptr_array_unref(run->outputs);
    g_free(run);
}

TcFields tc_output_name_fields(const TcOutput *output)
{
    const char *name = output->name ? output->name : "";
    return (TcFields){.line = {name, name + strlen(name)}, .is_name = TRUE};
}

static void add_output(TcSavedRun *run, const char *name, const char *path, gboolean is_deleted)
{
    TcOutput *output = g_new(TcOutput, 1);
    *output = (TcOutput){.name = g_strdup(name), .path = g_strdup(path), .is_deleted = is_deleted};
    output->shape = tc_fields_shape(tc_output_name_fields(output)) + is_deleted;
    g_ptr_array_add(run->outputs, output);
}

static void add_files(TcSavedRun *run, const char *folder, const char *prefix, gboolean are_deleted)
{
    g_autoptr(GPtrArray) names = tc_folder_names(folder);
    TC_EACH (char, last, names) {
        g_autofree char *path = g_build_filename(folder, last, NULL);
        g_autofree char *name = g_build_filename(prefix, last, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_DIR))
            add_files(run, path, name, are_deleted);
        else
            add_output(run, name, path, are_deleted);
    }
}

TcSavedRun *tc_saved_run_load(const char *folder, GError **error)
{
    g_autoptr(TcSavedRun) run = g_new0(TcSavedRun, 1);
    run->outputs = g_ptr_array_new_with_free_func(output_free);
    if (!tc_run_facts_read(&run->facts, folder, error))
        return NULL;
    g_autofree char *printed = g_build_filename(folder, TC_RUN_STANDARD_OUTPUT, NULL);
    g_autofree char *written = g_build_filename(folder, TC_RUN_FILES, NULL);
    g_autofree char *deleted = g_build_filename(folder, TC_RUN_DELETED, NULL);
    add_output(run, NULL, printed, FALSE);
    add_files(run, written, "", FALSE);
    add_files(run, deleted, "", TRUE);
    return g_steal_pointer(&run);
}

gboolean tc_saved_runs_end_alike(const TcSavedRun *a, const TcSavedRun *b)
{
    return a->facts.status == b->facts.status && a->facts.signal == b->facts.signal &&
           a->facts.was_ended == b->facts.was_ended;
}

static guint hash_name(gconstpointer data)
{
    const TcOutput *output = data;
    return output->name ? g_str_hash(output->name) : 0;
}

static gboolean have_one_name(gconstpointer a, gconstpointer b)
{
    const TcOutput *one = a, *other = b;
    return g_strcmp0(one->name, other->name) == 0 && one->is_deleted == other->is_deleted;
}

GPtrArray *tc_saved_run_pair(const TcSavedRun *run, const TcSavedRun *other)
{
    g_autoptr(GHashTable) unpaired = g_hash_table_new(hash_name, have_one_name);
    TC_EACH (TcOutput, output, other->outputs)
        g_hash_table_add(unpaired, output);
    GPtrArray *pairs = g_ptr_array_new();
    TC_EACH (TcOutput, output, run->outputs) {
        g_ptr_array_add(pairs, g_hash_table_lookup(unpaired, output));
        g_hash_table_remove(unpaired, output);
    }
    g_autoptr(GHashTable) by_shape =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)g_queue_free);
    TC_EACH (TcOutput, output, other->outputs) {
        if (!g_hash_table_contains(unpaired, output))
            continue;
        if (!g_hash_table_contains(by_shape, &output->shape))
            g_hash_table_insert(by_shape, &output->shape, g_queue_new());
        g_queue_push_tail(g_hash_table_lookup(by_shape, &output->shape), output);
    }
    for (guint i = 0; i < run->outputs->len; i++) {
        const TcOutput *output = run->outputs->pdata[i];
        GQueue *alike = pairs->pdata[i] ? NULL : g_hash_table_lookup(by_shape, &output->shape);
        if (alike && (pairs->pdata[i] = g_queue_pop_head(alike)))
            g_hash_table_remove(unpaired, pairs->pdata[i]);
    }
    TC_EACH (TcOutput, output, other->outputs)
        if (g_hash_table_contains(unpaired, output))
            g_ptr_array_add(pairs, output);
    return pairs;
}

gboolean tc_output_lines_open(TcOutputLines *lines, const TcOutput *output, GError **error)
{
    *lines = (TcOutputLines){0};
    if (output && !(lines->file = g_mapped_file_new(output->path, FALSE, error)))
        return FALSE;
    gsize length = output ? g_mapped_file_get_length(lines->file) : 0;
    const char *start = length ? g_mapped_file_get_contents(lines->file) : "";
    lines->all = (TcSpan){start, start + length};
    lines->line = (TcSpan){start, start};
    tc_output_lines_advance(lines);
    return TRUE;
}

void tc_output_lines_clear(TcOutputLines *lines)
{
    g_clear_pointer(&lines->file, g_mapped_file_unref);
}

gboolean tc_output_lines_are_binary(const TcOutputLines *lines)
{
    gsize length = lines->all.end - lines->all.start;
    for (gsize i = 0; i < MIN(length, SNIFFED_BYTES); i++)
        if (g_ascii_iscntrl(lines->all.start[i]) &&
            !strchr("\a\b\t\n\v\f\r\033", lines->all.start[i]))
            return TRUE;
    return memchr(lines->all.start, '\0', length) != NULL;
}

gboolean tc_output_lines_are_over(const TcOutputLines *lines)
{
    return lines->line.start == lines->all.end;
}

void tc_output_lines_advance(TcOutputLines *lines)
{
    const char *start = lines->line.end, *end = memchr(start, '\n', lines->all.end - start);
    lines->line = (TcSpan){start, end ? end + 1 : lines->all.end};
    lines->number++;
}

guint64 tc_output_lines_shape(const TcOutputLines *lines)
{
    return tc_fields_shape((TcFields){.line = lines->line});
}

gboolean tc_output_lines_match(const TcOutputLines *a, const TcOutputLines *b)
{
    return !tc_output_lines_are_over(a) && !tc_output_lines_are_over(b) &&
           (tc_span_equal(a->line, b->line) ||
            tc_output_lines_shape(a) == tc_output_lines_shape(b));
}

/* Returns how many there are. The end counts as a line. */
static int shapes_ahead(TcOutputLines lines, guint64 shapes[LINES_AHEAD])
{
    for (int count = 0; count < LINES_AHEAD; count++, tc_output_lines_advance(&lines)) {
        shapes[count] =
            tc_output_lines_are_over(&lines) ? G_MAXUINT64 : tc_output_lines_shape(&lines);
        if (tc_output_lines_are_over(&lines))
            return count + 1;
    }
    return LINES_AHEAD;
}

gboolean tc_output_lines_has_extra(const TcOutputLines *lines, const TcOutputLines *other)
{
    if (tc_output_lines_are_over(lines) || tc_output_lines_are_over(other))
        return !tc_output_lines_are_over(other);
    guint64 own[LINES_AHEAD], others[LINES_AHEAD];
    int own_count = shapes_ahead(*lines, own), other_count = shapes_ahead(*other, others);
    /* Of the nearest pair that match. Blank lines are too common to go by. */
    for (int distance = 1; distance < own_count + other_count; distance++)
        for (int i = MAX(distance - other_count + 1, 0); i <= MIN(distance, own_count - 1); i++)
            if (own[i] == others[distance - i] && (own[i] || distance == 1))
                return distance > i;
    return FALSE;
}
