#include "lib/store/project.h"

#include "lib/base/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

/* 0 if `name` is not that of a result of this kind. */
static guint64 number_of(const char *name, const char *kind)
{
    const char *dash = strrchr(name, '-');
    guint64 number = 0;
    if (dash && (!kind || (g_str_has_prefix(name, kind) && name + strlen(kind) == dash)))
        g_ascii_string_to_unsigned(dash + 1, 10, 1, G_MAXUINT, &number, NULL);
    return number;
}

static int newest_first(gconstpointer first, gconstpointer second)
{
    guint64 a = number_of(*(char *const *)first, NULL), b = number_of(*(char *const *)second, NULL);
    return (a < b) - (a > b);
}

GPtrArray *tc_project_results(const char *project, const char *kind)
{
    GPtrArray *results = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(project, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (number_of(name, kind))
            g_ptr_array_add(results, g_build_filename(project, name, NULL));
    g_ptr_array_sort(results, newest_first);
    return results;
}

/* One sequence for all kinds, so that the newest of any kind is known without a clock. */
guint64 tc_project_next_number(const GPtrArray *results)
{
    return results->len ? number_of(results->pdata[0], NULL) + 1 : 1;
}

char *tc_project_result_path(const char *project, const char *kind, guint64 number)
{
    return g_strdup_printf("%s/%s-%03" G_GUINT64_FORMAT, project, kind, number);
}

gboolean tc_project_is_of_kind(const char *result, const char *kind)
{
    return number_of(strrchr(result, '/') + 1, kind) != 0;
}

char *tc_project_new_result(const char *project, const char *kind, GError **error)
{
    if (g_mkdir_with_parents(project, 0777) != 0) {
        tc_fail_with_errno(error, errno, project);
        return NULL;
    }
    g_autoptr(GPtrArray) results = tc_project_results(project, NULL);
    for (guint64 number = tc_project_next_number(results);; number++) {
        g_autofree char *path = tc_project_result_path(project, kind, number);
        if (g_mkdir(path, 0700) == 0)
            return g_canonicalize_filename(path, NULL);
        if (errno != EEXIST) {
            tc_fail_with_errno(error, errno, project);
            return NULL;
        }
    }
}

char *tc_project_find_result(const char *project, const char *kind, const char *which)
{
    g_autoptr(GPtrArray) results = tc_project_results(project, kind);
    guint64 number = 0;
    if (which && !g_ascii_string_to_unsigned(which, 10, 1, G_MAXUINT, &number, NULL))
        number = number_of(which, kind);
    for (guint i = 0; i < results->len; i++)
        if (!which || number_of(results->pdata[i], NULL) == number)
            return g_strdup(results->pdata[i]);
    return NULL;
}
