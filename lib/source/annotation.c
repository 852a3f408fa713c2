#include "lib/source/annotation.h"

#include "lib/source/literal.h"

TcAnnotation *tc_annotation_new(const char *kind, const char *name, const char *file, guint line)
{
    TcAnnotation *annotation = g_new0(TcAnnotation, 1);
    annotation->kind = g_strdup(kind);
    annotation->name = g_strdup(name);
    annotation->file = g_strdup(file);
    annotation->line = line;
    annotation->last_line = line;
    return annotation;
}

void tc_annotation_free(TcAnnotation *annotation)
{
    if (!annotation)
        return;
    g_free(annotation->kind);
    g_free(annotation->name);
    g_free(annotation->file);
    g_free(annotation);
}

GPtrArray *tc_annotation_list_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)tc_annotation_free);
}

static int compare_numbers(guint64 left, guint64 right)
{
    return (left > right) - (left < right);
}

static int compare_identity(const TcAnnotation *left, const TcAnnotation *right)
{
    int order = g_strcmp0(left->file, right->file);
    if (!order)
        order = compare_numbers(left->line, right->line);
    if (!order)
        order = g_strcmp0(left->kind, right->kind);
    return order ? order : g_strcmp0(left->name, right->name);
}

static int compare_entries(gconstpointer left_entry, gconstpointer right_entry)
{
    const TcAnnotation *left = *(TcAnnotation *const *)left_entry;
    const TcAnnotation *right = *(TcAnnotation *const *)right_entry;
    int order = compare_identity(left, right);
    return order ? order : compare_numbers(left->address, right->address);
}

/* Without a source line, nothing shows that two calls are copies of one statement. */
static gboolean is_repeat(const TcAnnotation *kept, const TcAnnotation *next)
{
    return compare_identity(kept, next) == 0 &&
           (kept->address == next->address || (kept->file && kept->line));
}

void tc_annotation_list_tidy(GPtrArray *annotations)
{
    guint kept = 0;
    g_ptr_array_sort(annotations, compare_entries);
    for (guint i = 0; i < annotations->len; i++) {
        TcAnnotation *next = annotations->pdata[i];
        if (kept && is_repeat(annotations->pdata[kept - 1], next))
            continue;
        annotations->pdata[i] = annotations->pdata[kept];
        annotations->pdata[kept++] = next;
    }
    /* The repeats have gathered at the end. */
    g_ptr_array_set_size(annotations, (int)kept);
}

char *tc_annotation_name_from_macro(const char *argument)
{
    g_autofree char *text = g_strstrip(g_utf8_make_valid(argument, -1));
    char *value = tc_c_literal_value(text);
    return value ? value : g_steal_pointer(&text);
}
