#include "lib/report/annotations.h"

#include "lib/base/error.h"
#include "lib/diagnose/checks.h"
#include "lib/report/document.h"
#include "lib/source/file.h"
#include "lib/source/scanner.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static gboolean add_source(GPtrArray *annotations, const char *path, GError **error)
{
    g_autoptr(TcSourceFile) file = tc_source_file_open(path, error);
    const GPtrArray *found = file ? tc_source_file_annotations(file) : NULL;
    for (guint i = 0; found && i < found->len; i++) {
        const TcAnnotation *annotation = found->pdata[i];
        g_ptr_array_add(annotations, tc_annotation_new(annotation->kind, annotation->name, path,
                                                       annotation->line));
    }
    return file != NULL;
}

static gboolean add_directory(GPtrArray *annotations, const char *path, GError **error)
{
    g_autoptr(GPtrArray) files = tc_source_files_below(path, error);
    for (guint i = 0; files && i < files->len; i++)
        if (!add_source(annotations, files->pdata[i], error))
            return FALSE;
    return files != NULL;
}

static gboolean add_binary(GPtrArray *annotations, TcNames *names, const char *path,
                           GPtrArray *diagnoses, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    const TcModule *module = tc_names_suspect(names, absolute);
    if (!module) {
        const guint before = annotations->len;
        if (add_source(annotations, path, NULL) && annotations->len > before)
            return TRUE;
        g_set_error(
            error, TC_ERROR, TC_ERROR_FAILED,
            "%s is not a binary, and its name is not that of a C, C++ or Fortran source file",
            path);
        return FALSE;
    }
    g_autoptr(GPtrArray) places = tc_names_annotations(names, module);
    for (guint i = 0; i < places->len; i++) {
        const TcPlace *place = places->pdata[i];
        TcAnnotation *annotation =
            tc_annotation_new(place->kind, place->name, place->file, place->line);
        annotation->address = place->file ? 0 : place->address;
        g_ptr_array_add(annotations, annotation);
    }
    if (!places->len && module->compiled_out)
        tc_diagnose(diagnoses, "annotations-compiled-out", NULL,
                    "%s was built with ANNOTATE_EXPAND_NULL, which removes the annotations", path);
    if (module->has_fortran)
        tc_check_module(diagnoses, module);
    return TRUE;
}

static gboolean add_path(GPtrArray *annotations, TcNames *names, const char *path,
                         GPtrArray *diagnoses, GError **error)
{
    if (g_access(path, R_OK) != 0)
        return tc_fail_with_errno(error, errno, path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return add_directory(annotations, path, error);
    if (tc_language_of(path) != TC_LANGUAGE_UNKNOWN)
        return add_source(annotations, path, error);
    return add_binary(annotations, names, path, diagnoses, error);
}

TcReport *tc_annotations_report(char **paths, GStrv search_dirs, GError **error)
{
    g_autofree char *directory = g_get_current_dir();
    g_autoptr(TcNames) names = tc_names_new(&(TcSearch){directory, search_dirs, G_MAXINT64});
    g_autoptr(GPtrArray) annotations = tc_annotation_list_new(), diagnoses = tc_diagnoses_new();
    for (char **path = paths; *path; path++)
        if (!add_path(annotations, names, *path, diagnoses, error))
            return NULL;
    tc_annotation_list_tidy(annotations);
    if (!annotations->len && !diagnoses->len)
        tc_diagnose(diagnoses, "no-annotations", NULL, "there are no annotations in %s",
                    !paths[0]  ? "the program that ran"
                    : paths[1] ? "those files"
                               : paths[0]);
    if (!annotations->len)
        ((TcDiagnosis *)diagnoses->pdata[0])->severity = TC_ERROR_SEVERITY;

    json_t *report = tc_report_new("annotations", diagnoses), *list = json_array();
    for (guint i = 0; i < annotations->len; i++) {
        const TcAnnotation *annotation = annotations->pdata[i];
        json_t *object =
            json_pack("{ss so}", "kind", annotation->kind, "name", tc_json_text(annotation->name));
        if (object)
            tc_json_set_location(object, annotation->file, annotation->line);
        json_array_append_new(list, object);
    }
    json_object_set_new(report, "annotations", list);
    return report;
}

GPtrArray *tc_annotated_paths(const TcResult *result, GStrv directories)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    const GPtrArray *modules = result ? tc_names_modules(result->names) : NULL;
    for (guint i = 0; modules && i < modules->len; i++) {
        const TcModule *module = modules->pdata[i];
        if (module->annotated && g_file_test(module->path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_strdup(module->path));
    }
    for (char **directory = directories; directory && *directory; directory++) {
        g_autofree char *path = g_canonicalize_filename(*directory, NULL);
        const char *last = paths->len ? paths->pdata[paths->len - 1] : NULL;
        gboolean inside = last && g_str_has_prefix(path, last) && path[strlen(last)] == '/';
        if (!inside && g_file_test(path, G_FILE_TEST_IS_DIR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_add(paths, NULL);
    return paths;
}

gsize tc_annotations_report_count(const TcReport *report)
{
    return json_array_size(json_object_get(report, "annotations"));
}
