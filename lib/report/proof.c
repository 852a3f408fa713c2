#include "lib/report/proof.h"

#include "lib/base/error.h"
#include "lib/plan/edits.h"
#include "lib/report/document.h"
#include "lib/report/plan.h"
#include "lib/report/redact.h"
#include "lib/report/render.h"

#define REPORT_FILE "plan.json"
#define PATCH_FILE "threadcast.patch"

static json_t *describe_masks(const TcReference *reference)
{
    static const char *const causes[] = {[TC_VARIES_WITH_CLOCK] = "clock",
                                         [TC_VARIES_WITH_PROCESS] = "process",
                                         [TC_VARIES_WITH_THREADS] = "threads"};
    json_t *masks = json_array();
    TC_EACH (const TcMask, mask, tc_reference_masks(reference)) {
        json_t *object =
            json_pack("{so so ss}", "field", mask->field ? json_integer(mask->field) : json_null(),
                      "label", tc_json_text(mask->label), "varies_with", causes[mask->cause]);
        json_object_set_new(object, "file", tc_json_text(mask->file));
        json_object_set_new(object, "line", mask->line ? json_integer(mask->line) : json_null());
        json_array_append_new(masks, object);
    }
    return masks;
}

static json_t *describe_outputs(const TcProof *proof)
{
    json_t *files = json_array(), *threads = json_array();
    TC_EACH (const char, name, tc_reference_files(proof->reference))
        json_array_append_new(files, tc_json_text(name));
    for (guint i = 0; i < proof->thread_counts->len; i++)
        json_array_append_new(threads, json_integer(g_array_index(proof->thread_counts, guint, i)));
    return json_pack("{sb so so s{sf sf} s{sf sf} so}", "standard_output",
                     tc_reference_has_standard_output(proof->reference), "files", files, "threads",
                     threads, "tolerance", "relative", proof->tolerance.relative, "absolute",
                     proof->tolerance.absolute, "largest_difference", "relative",
                     proof->largest_relative, "absolute", proof->largest_absolute, "masked",
                     describe_masks(proof->reference));
}

TcReport *tc_proof_report(const TcPlan *plan, const TcProof *proof, const GPtrArray *diagnoses)
{
    json_t *report = tc_plan_report(plan, NULL), *measured = json_array(),
           *program = json_object_get(report, "program");
    g_autoptr(json_t) causes = tc_report_new("plan", diagnoses);
    json_object_set(report, "diagnoses", json_object_get(causes, "diagnoses"));
    json_object_set_new(report, "outputs", proof ? describe_outputs(proof) : json_null());
    json_object_set_new(program, "measured", measured);
    if (!proof)
        return report;
    for (guint i = 0; i < proof->measured->len; i++) {
        const TcMeasuredSpeedup *one = &g_array_index(proof->measured, TcMeasuredSpeedup, i);
        json_array_append_new(measured, json_pack("{si so}", "threads", (int)one->threads,
                                                  "speedup", tc_json_number(one->speedup)));
    }
    g_autoptr(GPtrArray) edits = tc_plan_all_edits(plan);
    g_autoptr(GTree) by_file = tc_edits_by_file(edits);
    g_autofree char *flags =
        g_strchug(g_strconcat(proof->flags ? proof->flags : "", " -fopenmp", NULL));
    json_object_set_new(report, "patch",
                        json_pack("{so so si so}", "file", tc_json_text(proof->patch_file),
                                  "directory", tc_json_text(proof->directory), "files",
                                  g_tree_nnodes(by_file), "flags", tc_json_text(flags)));
    return report;
}

void tc_proof_withhold_source(TcReport *report)
{
    gsize i;
    json_t *loop;
    json_array_foreach (json_object_get(report, "loops"), i, loop) {
        json_object_del(loop, "directive");
        json_array_clear(json_object_get(loop, "changes"));
    }
}

gboolean tc_proof_save(const char *result, const TcReport *report, const GString *patch,
                       GError **error)
{
    g_autoptr(TcReport) kept =
        tc_report_for_sharing(report, patch ? TC_SHARE_ALL : TC_SHARE_NO_SOURCE);
    g_autofree char *text = tc_render(kept, (TcRendering){.format = TC_FORMAT_JSON}),
                    *report_path = g_build_filename(result, REPORT_FILE, NULL),
                    *patch_path = g_build_filename(result, PATCH_FILE, NULL);
    return (!patch || g_file_set_contents(patch_path, patch->str, (gssize)patch->len, error)) &&
           g_file_set_contents(report_path, text, -1, error);
}

TcReport *tc_proof_load(const char *result, GError **error)
{
    g_autofree char *path = g_build_filename(result, REPORT_FILE, NULL);
    json_error_t fault;
    g_autoptr(json_t) report = json_load_file(path, 0, &fault);
    if (tc_json_is(report, "report", "plan"))
        return g_steal_pointer(&report);
    g_set_error(error, TC_ERROR, TC_ERROR_DAMAGED,
                "%s is missing or damaged; run 'threadcast parallelize' again", path);
    return NULL;
}

GString *tc_proof_load_patch(const char *result, GError **error)
{
    g_autofree char *path = g_build_filename(result, PATCH_FILE, NULL), *bytes = NULL;
    gsize length;
    if (g_file_get_contents(path, &bytes, &length, NULL))
        return g_string_new_len(bytes, (gssize)length);
    g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                "%s keeps no copy of its patch, as under --no-source", result);
    return NULL;
}
