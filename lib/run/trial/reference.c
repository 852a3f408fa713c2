/* Lines up the serial runs of an experiment, and learns which of their fields to mask. */
#include "lib/run/trial/reference.h"

#include "lib/base/each.h"
#include "lib/base/error.h"
#include "lib/run/trial/experiment.h"

#include <errno.h>
#include <unistd.h>

static const char *const run_names[TC_RUNS] = {
    [TC_RUN_SHIFTED] = "shifted", [TC_RUN_FASTER] = "faster", [TC_RUN_LATER] = "later"};

typedef struct {
    TcReference *reference;
    TcExperiment *experiment;
    const char *file;
    TcMasks *masks;
    /* A program with a time limit may stop early on the faster clock. Its results there are then
     * no sign of instability. */
    gboolean is_faster_cut_short;
    gboolean overflows_faster; /* the present line, in columns that cannot be told apart */
} Study;

void tc_reference_free(TcReference *reference)
{
    g_clear_pointer(&reference->plain, tc_saved_run_free);
    g_clear_pointer(&reference->instability, tc_difference_free);
    g_ptr_array_unref(reference->masks);
    g_ptr_array_unref(reference->listed);
    g_ptr_array_unref(reference->files);
    g_array_unref(reference->passing_files);
    g_free(reference);
}

static void note_instability(const Study *study, TcDifference *difference)
{
    if (study->reference->instability)
        tc_difference_free(difference);
    else
        study->reference->instability = difference;
}

static gboolean next_fields(TcFields lines[TC_RUNS], TcField fields[TC_RUNS])
{
    for (int run = 0; run < TC_RUNS; run++)
        if (!tc_fields_next(&lines[run], &fields[run]))
            return FALSE;
    return TRUE;
}

static gboolean has_timing(const Study *study, const TcFields lines[TC_RUNS], gboolean has_faster)
{
    TcFields rest[TC_RUNS] = {lines[0], lines[1], lines[2], lines[3]};
    for (TcField fields[TC_RUNS]; next_fields(rest, fields);)
        if (tc_experiment_judge(study->experiment, fields, has_faster, rest[TC_RUN_PLAIN]) ==
            TC_FINDING_TIMING)
            return TRUE;
    return FALSE;
}

/* Of one line in each run, all of one shape. `number` is 0 for a file's name. */
static void study_fields(Study *study, const TcFields lines[TC_RUNS], guint number,
                         gboolean has_faster)
{
    TcFields rest[TC_RUNS] = {lines[0], lines[1], lines[2], lines[3]};
    TcSpan line = lines[TC_RUN_PLAIN].line;
    TcFieldPlace place = {.shape = tc_fields_shape(lines[TC_RUN_PLAIN]), .line = number};
    gboolean has_mask = FALSE, has_number = FALSE, is_looked_at = FALSE, is_of_time = FALSE;
    for (TcField fields[TC_RUNS]; next_fields(rest, fields);) {
        const TcField *plain = &fields[TC_RUN_PLAIN];
        place.field++;
        place.before = (TcSpan){line.start, plain->text.start};
        TcFinding finding =
            tc_experiment_judge(study->experiment, fields, has_faster, rest[TC_RUN_PLAIN]);
        if (finding == TC_FINDING_UNEXPLAINED && study->is_faster_cut_short) {
            fields[TC_RUN_FASTER] = fields[TC_RUN_SHIFTED];
            finding = tc_experiment_judge(study->experiment, fields, FALSE, rest[TC_RUN_PLAIN]);
        }
        if (finding == TC_FINDING_SHARE && !is_looked_at) {
            is_of_time = (number && study->overflows_faster) || tc_line_speaks_of_time(line) ||
                         has_timing(study, lines, has_faster);
            is_looked_at = TRUE;
        }
        if (finding == TC_FINDING_CONSTANT) {
            tc_masks_end_column(study->masks, &place);
            has_number |= plain->kind == TC_FIELD_INTEGER || plain->kind == TC_FIELD_REAL;
        } else if (finding == TC_FINDING_UNEXPLAINED ||
                   (finding == TC_FINDING_SHARE && !is_of_time)) {
            int run = TC_RUN_SHIFTED;
            while (run < TC_RUN_LATER && tc_span_equal(plain->text, fields[run].text))
                run++;
            note_instability(study,
                             tc_difference_of_fields(study->file, number, plain, &fields[run]));
            study->reference->has_results = TRUE;
            return;
        } else {
            tc_masks_add(study->masks, &place,
                         finding == TC_FINDING_PROCESS ? TC_VARIES_WITH_PROCESS
                                                       : TC_VARIES_WITH_CLOCK);
            has_mask = TRUE;
        }
    }
    /* The words around a timing are its label, and no result. */
    if (number && (has_mask ? has_number : place.field > 0))
        study->reference->has_results = TRUE;
}

/* Moves the shifted and the later run past a line that the plain one lacks. */
static gboolean pass_extra_line(Study *study, TcOutputLines lines[TC_RUNS])
{
    TcOutputLines *shifted = &lines[TC_RUN_SHIFTED], *later = &lines[TC_RUN_LATER];
    if (!tc_output_lines_match(shifted, later))
        return FALSE;
    tc_masks_add_passing_line(study->masks, lines[TC_RUN_PLAIN].number, shifted->line);
    if (tc_output_lines_match(shifted, &lines[TC_RUN_FASTER]))
        tc_output_lines_advance(&lines[TC_RUN_FASTER]);
    tc_output_lines_advance(shifted);
    tc_output_lines_advance(later);
    return TRUE;
}

/* Returns whether the faster run has the plain run's present line. */
static gboolean align_faster(Study *study, const TcOutputLines *plain, TcOutputLines *faster)
{
    study->overflows_faster = FALSE;
    while (!tc_output_lines_match(plain, faster)) {
        if (plain->line.end - plain->line.start == faster->line.end - faster->line.start &&
            tc_span_mentions(faster->line, (const char *[]){"**", NULL}) &&
            !tc_output_lines_has_extra(plain, faster)) {
            study->overflows_faster = TRUE;
            tc_output_lines_advance(faster);
            return FALSE;
        }
        if (!tc_output_lines_has_extra(plain, faster)) {
            study->is_faster_cut_short = TRUE;
            return FALSE;
        }
        if (tc_line_speaks_of_time(faster->line))
            tc_masks_add_passing_line(study->masks, plain->number, faster->line);
        tc_output_lines_advance(faster);
    }
    return TRUE;
}

static void study_lines(Study *study, TcOutputLines lines[TC_RUNS])
{
    TcOutputLines *plain = &lines[TC_RUN_PLAIN], *shifted = &lines[TC_RUN_SHIFTED];
    TcOutputLines *later = &lines[TC_RUN_LATER], *faster = &lines[TC_RUN_FASTER];
    while (!study->reference->instability &&
           !(tc_output_lines_are_over(plain) && tc_output_lines_are_over(shifted) &&
             tc_output_lines_are_over(later))) {
        if (!tc_output_lines_match(plain, shifted)) {
            if (tc_output_lines_has_extra(plain, shifted)) {
                if (pass_extra_line(study, lines))
                    continue;
            } else if (!tc_output_lines_are_over(plain) && !tc_output_lines_match(plain, later) &&
                       (tc_line_speaks_of_time(plain->line) || !tc_output_lines_shape(plain))) {
                tc_masks_add_passing_line(study->masks, plain->number, plain->line);
                tc_output_lines_advance(plain);
                continue;
            }
            const TcOutputLines *other =
                tc_output_lines_are_over(plain) && tc_output_lines_are_over(shifted) ? later
                                                                                     : shifted;
            note_instability(study, tc_difference_of_lines(study->file, plain, other));
        } else if (!tc_output_lines_match(shifted, later)) {
            note_instability(study, tc_difference_of_lines(study->file, plain, later));
        } else {
            gboolean has_faster = align_faster(study, plain, faster);
            TcFields fields[TC_RUNS];
            for (int run = 0; run < TC_RUNS; run++)
                fields[run] = (TcFields){.line = lines[run].line};
            if (!has_faster)
                fields[TC_RUN_FASTER] = fields[TC_RUN_SHIFTED];
            study_fields(study, fields, plain->number, has_faster);
            for (int run = 0; run < TC_RUNS; run++)
                if (run != TC_RUN_FASTER || has_faster)
                    tc_output_lines_advance(&lines[run]);
        }
    }
    if (!study->reference->instability)
        align_faster(&(Study){.masks = study->masks}, plain, faster);
}

static gboolean is_blank(TcSpan text)
{
    TcField field;
    return !tc_fields_next(&(TcFields){.line = text}, &field);
}

static void study_contents(Study *study, TcOutputLines lines[TC_RUNS])
{
    TcSpan all = lines[TC_RUN_PLAIN].all;
    gboolean is_same = tc_span_equal(all, lines[TC_RUN_SHIFTED].all) &&
                       tc_span_equal(all, lines[TC_RUN_LATER].all);
    gboolean is_same_faster = tc_span_equal(all, lines[TC_RUN_FASTER].all);
    if (!study->file)
        study->reference->has_standard_output = all.end > all.start;
    if (is_same && is_same_faster)
        study->reference->has_results |= !is_blank(all);
    else if (!study->file || !tc_output_lines_are_binary(&lines[TC_RUN_PLAIN]))
        study_lines(study, lines);
    else if (is_same && study->is_faster_cut_short)
        study->reference->has_results = TRUE;
    else
        note_instability(study,
                         tc_difference_new(study->file, 0, "a binary file differs", NULL, NULL));
}

static gboolean study_output(Study *study, const TcOutput *outputs[TC_RUNS], GError **error)
{
    gboolean has_faster = outputs[TC_RUN_FASTER] != NULL, is_read = TRUE;
    if (!outputs[TC_RUN_SHIFTED] || !outputs[TC_RUN_LATER]) {
        note_instability(study, tc_difference_of_presence(outputs[TC_RUN_PLAIN], TRUE));
        return TRUE;
    }
    if (!has_faster)
        outputs[TC_RUN_FASTER] = outputs[TC_RUN_SHIFTED];
    TcFields names[TC_RUNS];
    TcOutputLines lines[TC_RUNS] = {0};
    for (int run = 0; run < TC_RUNS; run++) {
        names[run] = tc_output_name_fields(outputs[run]);
        is_read = is_read && tc_output_lines_open(&lines[run], outputs[run], error);
    }
    if (is_read) {
        study_fields(study, names, 0, has_faster);
        study_contents(study, lines);
    }
    for (int run = 0; run < TC_RUNS; run++)
        tc_output_lines_clear(&lines[run]);
    return is_read;
}

/* Files that the plain run lacks, such as checkpoints that are written every few minutes. */
static void study_extra_files(const Study *study, GPtrArray *pairs[TC_RUNS])
{
    const GPtrArray *shifted = pairs[TC_RUN_SHIFTED], *later = pairs[TC_RUN_LATER];
    for (guint i = study->reference->plain->outputs->len; i < MAX(shifted->len, later->len); i++) {
        const TcOutput *one = i < shifted->len ? shifted->pdata[i] : NULL;
        const TcOutput *other = i < later->len ? later->pdata[i] : NULL;
        if (one && other && one->shape == other->shape)
            g_array_append_val(study->reference->passing_files, one->shape);
        else
            note_instability(study, tc_difference_of_presence(one ? one : other, FALSE));
    }
}

static gboolean study_runs(TcReference *reference, TcSavedRun *const runs[TC_RUNS], GError **error)
{
    TcRunFacts facts[TC_RUNS];
    GPtrArray *pairs[TC_RUNS];
    for (int run = 0; run < TC_RUNS; run++) {
        facts[run] = runs[run]->facts;
        pairs[run] = tc_saved_run_pair(reference->plain, runs[run]);
    }
    g_autoptr(TcExperiment) experiment = tc_experiment_new(facts);
    Study study = {.reference = reference, .experiment = experiment};
    for (int run = TC_RUN_SHIFTED; run < TC_RUNS; run++) {
        if (tc_saved_runs_end_alike(reference->plain, runs[run]))
            continue;
        if (run == TC_RUN_FASTER)
            study.is_faster_cut_short = TRUE;
        else
            note_instability(&study, tc_difference_of_endings(&facts[TC_RUN_PLAIN], &facts[run]));
    }
    gboolean is_read = TRUE;
    for (guint i = 0; is_read && i < reference->plain->outputs->len; i++) {
        const TcOutput *outputs[TC_RUNS];
        for (int run = 0; run < TC_RUNS; run++)
            outputs[run] = pairs[run]->pdata[i];
        study.file = outputs[TC_RUN_PLAIN]->name;
        study.masks = tc_masks_new(study.file, reference->listed);
        g_ptr_array_add(reference->masks, study.masks);
        if (study.file)
            g_ptr_array_add(reference->files, g_strdup(study.file));
        is_read = study_output(&study, outputs, error);
    }
    study_extra_files(&study, pairs);
    for (int run = 0; run < TC_RUNS; run++)
        g_ptr_array_unref(pairs[run]);
    return is_read;
}

static gboolean are_identical(const TcSavedRun *a, const TcSavedRun *b)
{
    if (!tc_saved_runs_end_alike(a, b) || a->outputs->len != b->outputs->len)
        return FALSE;
    for (guint i = 0; i < a->outputs->len; i++) {
        const TcOutput *one = a->outputs->pdata[i], *other = b->outputs->pdata[i];
        g_auto(TcOutputLines) own = {0}, others = {0};
        if (g_strcmp0(one->name, other->name) != 0 || !tc_output_lines_open(&own, one, NULL) ||
            !tc_output_lines_open(&others, other, NULL) || !tc_span_equal(own.all, others.all))
            return FALSE;
    }
    return TRUE;
}

typedef struct {
    const char *scratch, *shifter;
    TcSerialRun *run;
    gpointer data;
    const TcSavedRun *plain;
} Runner;

static TcSavedRun *find_or_run(const Runner *runner, TcRunKind kind, GError **error)
{
    /* One that is older than the plain run belongs to an earlier experiment. */
    g_autofree char *folder = g_build_filename(runner->scratch, run_names[kind], NULL);
    g_autoptr(TcSavedRun) found = tc_saved_run_load(folder, NULL);
    if (found && !found->facts.was_ended && found->facts.began >= runner->plain->facts.ended)
        return g_steal_pointer(&found);
    if (access(runner->shifter, R_OK) != 0) {
        tc_fail_with_errno(error, errno, runner->shifter);
        return NULL;
    }
    /* ASan otherwise refuses to start behind a preloaded library. */
    const char *preloaded = g_getenv("LD_PRELOAD"), *sanitizer = g_getenv("ASAN_OPTIONS");
    g_autofree char *shifter = g_canonicalize_filename(runner->shifter, NULL);
    g_autofree char *libraries = g_strjoin(":", shifter, preloaded, NULL);
    g_autofree char *preload = g_strconcat("LD_PRELOAD=", libraries, NULL);
    g_autofree char *options =
        g_strjoin(":", "ASAN_OPTIONS=verify_asan_link_order=0", sanitizer, NULL);
    g_autofree char *clock = tc_experiment_setting(kind);
    return runner->run((char *[]){preload, options, clock, NULL}, folder, runner->data, error)
               ? tc_saved_run_load(folder, error)
               : NULL;
}

TcReference *tc_reference_new(const char *first, const char *scratch, const char *shifter,
                              TcSerialRun *run, gpointer data, GError **error)
{
    g_autoptr(TcReference) reference = g_new0(TcReference, 1);
    reference->masks = g_ptr_array_new_with_free_func((GDestroyNotify)tc_masks_free);
    reference->listed = g_ptr_array_new_with_free_func(tc_mask_free);
    reference->files = g_ptr_array_new_with_free_func(g_free);
    reference->passing_files = g_array_new(FALSE, FALSE, sizeof(guint64));
    TcSavedRun *plain = reference->plain = tc_saved_run_load(first, error);
    Runner runner = {scratch, shifter, run, data, plain};
    g_autoptr(TcSavedRun) shifted = plain ? find_or_run(&runner, TC_RUN_SHIFTED, error) : NULL;
    g_autoptr(TcSavedRun) faster = shifted ? find_or_run(&runner, TC_RUN_FASTER, error) : NULL;
    if (!faster)
        return NULL;
    /* The last run only tells why something varies. */
    g_autoptr(TcSavedRun) later = NULL;
    if (!(are_identical(plain, shifted) && are_identical(plain, faster)) &&
        !(later = find_or_run(&runner, TC_RUN_LATER, error)))
        return NULL;
    TcSavedRun *const runs[TC_RUNS] = {plain, shifted, faster, later ? later : shifted};
    return study_runs(reference, runs, error) ? g_steal_pointer(&reference) : NULL;
}

const TcDifference *tc_reference_instability(const TcReference *reference)
{
    return reference->instability;
}

gboolean tc_reference_is_empty(const TcReference *reference)
{
    return !reference->has_results && !reference->instability;
}

const GPtrArray *tc_reference_masks(const TcReference *reference)
{
    return reference->listed;
}

const GPtrArray *tc_reference_files(const TcReference *reference)
{
    return reference->files;
}

gboolean tc_reference_has_standard_output(const TcReference *reference)
{
    return reference->has_standard_output;
}
