#include "lib/plan/edits.h"

#include "lib/base/error.h"
#include "lib/source/compilation.h"
#include "lib/source/diff.h"

#include <stdlib.h>
#include <string.h>

static gboolean check_files(const TcCheck *check, TcSourceTexts *texts, GError **error)
{
    TC_EACH (const TcMention, file, check->files) {
        const TcSourceText *text = file->file ? tc_source_texts_get(texts, file->file) : NULL;
        g_autofree char *digest = text ? tc_source_text_digest(text) : NULL;
        if (g_strcmp0(digest, file->name) != 0) {
            g_set_error(
                error, TC_ERROR, TC_ERROR_FAILED,
                "%s %s since it was checked; rebuild, and run 'threadcast dependencies' again",
                file->file, text ? "has changed" : "has gone");
            return FALSE;
        }
    }
    return TRUE;
}

gboolean tc_plan_is_current(const TcPlan *plan, GError **error)
{
    g_autoptr(TcSourceTexts) texts = tc_source_texts_new();
    return check_files(plan->check, texts, error);
}

/* NULL if it is not below that directory. */
static const char *path_below(const char *path, const char *directory)
{
    gsize length = g_str_equal(directory, "/") ? 0 : strlen(directory);
    return strncmp(path, directory, length) == 0 && path[length] == '/' ? path + length + 1 : NULL;
}

char *tc_patch_directory(void)
{
    char *directory = realpath(".", NULL);
    return directory ? directory : g_strdup("/");
}

void tc_patch_directory_widen(char **directory, const char *path)
{
    while (!path_below(path, *directory) && !g_str_equal(*directory, "/")) {
        g_autofree char *inner = *directory;
        *directory = g_path_get_dirname(inner);
    }
}

static int by_path(gconstpointer first, gconstpointer second, gpointer unused)
{
    (void)unused;
    return g_strcmp0(first, second);
}

GTree *tc_edits_by_file(const GPtrArray *edits)
{
    GTree *by_file = g_tree_new_full(by_path, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);
    TC_EACH (const TcEdit, edit, edits) {
        if (!g_tree_lookup(by_file, edit->file))
            g_tree_insert(by_file, g_strdup(edit->file), tc_records_new());
        g_ptr_array_add(g_tree_lookup(by_file, edit->file), tc_record_copy(edit));
    }
    return by_file;
}

GPtrArray *tc_plan_all_edits(const TcPlan *plan)
{
    GPtrArray *edits = tc_records_new();
    TC_EACH (const TcPlannedSite, site, plan->sites)
        if (!site->decision)
            g_ptr_array_extend_and_steal(edits, tc_plan_edits(plan, site->verdict, site->schedule));
    if (!edits->len)
        return edits;
    tc_records_add_copies(edits, plan->array_edits);
    TC_EACH (const TcPlannedSite, site, plan->sites)
        if (site->decision)
            tc_plan_hide_task(site, edits);
    return edits;
}

GString *tc_edits_patch(const GPtrArray *edits, TcSourceTexts *texts, char **directory,
                        GError **error)
{
    g_autoptr(GTree) by_file = tc_edits_by_file(edits);
    g_autoptr(GString) diff = g_string_new(NULL);
    for (GTreeNode *file = g_tree_node_first(by_file); file; file = g_tree_node_next(file))
        tc_patch_directory_widen(directory, g_tree_node_key(file));
    for (GTreeNode *file = g_tree_node_first(by_file); file; file = g_tree_node_next(file)) {
        const char *path = g_tree_node_key(file), *name = path_below(path, *directory);
        const TcSourceText *text = name ? tc_source_texts_get(texts, path) : NULL;
        if (!text || !tc_diff_append(diff, text, name, g_tree_node_value(file))) {
            g_set_error(error, TC_ERROR, TC_ERROR_FAILED,
                        "two sites need different edits of one line of %s; name one with --sites",
                        path);
            return NULL;
        }
    }
    return g_steal_pointer(&diff);
}

GString *tc_plan_patch(const TcPlan *plan, char **directory, GError **error)
{
    g_autoptr(GPtrArray) edits = tc_plan_all_edits(plan);
    g_autoptr(TcSourceTexts) texts = tc_source_texts_new();
    return !edits->len || check_files(plan->check, texts, error)
               ? tc_edits_patch(edits, texts, directory, error)
               : NULL;
}
