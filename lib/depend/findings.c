#include "lib/depend/findings.h"

#include "lib/binary/names.h"
#include "lib/source/file.h"

enum { MOST_FINDINGS_OF_A_VARIABLE = 12, DEEPEST_STACK = 16 };

static void free_source(gpointer file)
{
    if (file)
        tc_source_file_free(file);
}

GHashTable *tc_source_cache_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_source);
}

char *tc_source_cache_line(GHashTable *sources, const char *path, guint line)
{
    if (path && !g_hash_table_contains(sources, path))
        g_hash_table_insert(sources, g_strdup(path), tc_source_file_open(path, NULL));
    const TcSourceFile *file = path ? g_hash_table_lookup(sources, path) : NULL;
    return file ? tc_source_file_line(file, line) : NULL;
}

static json_t *describe_frame(TcCodePlace code)
{
    g_auto(TcLocation) where = tc_binary_locate(code.module->binary, code.address);
    json_t *frame = json_pack("{so}", "function", tc_json_text(where.function));
    tc_json_set_location(frame, where.file, where.line);
    return frame;
}

static gboolean is_system_header(const json_t *frame)
{
    const char *file = tc_json_string(frame, "file");
    return file && g_strrstr(file, "/include/c++/");
}

/* gfortran makes a `main` that calls the user's program. */
static gboolean is_fortran_start(TcCodePlace code)
{
    const TcOperation *call = tc_code_operation(code);
    return call && g_strcmp0(call->callee, "MAIN__") == 0;
}

/* A library's frames are left out, but for the routine that was called. */
static json_t *describe_access(const TcCallChain *chain, guint64 task, GHashTable *sources)
{
    json_t *stack = json_array(), *access = NULL;
    const TcCallChain *user = tc_chain_in_user_code(chain);
    const TcOperation *call = user && user != chain ? tc_code_operation(user->code) : NULL;
    if (call && call->callee) {
        g_autofree char *name = tc_name_from_symbol(call->callee);
        json_array_append_new(stack, json_pack("{ss sn sn}", "function", name, "file", "line"));
    }
    for (; user && json_array_size(stack) < DEEPEST_STACK;
         user = tc_chain_in_user_code(user->caller)) {
        if (access && is_fortran_start(user->code))
            break;
        json_t *frame = describe_frame(user->code);
        if (!access && !is_system_header(frame))
            access = json_copy(frame);
        if (access || !json_array_size(stack))
            json_array_append(stack, frame);
        json_decref(frame);
    }
    access = access ? access : json_pack("{sn sn sn}", "function", "file", "line");
    g_autofree char *source = tc_source_cache_line(sources, tc_json_string(access, "file"),
                                                   (guint)tc_json_count(access, "line"));
    if (task)
        json_object_set_new(access, "iteration", json_integer((json_int_t)task));
    if (source)
        json_object_set_new(access, "source", json_string(source));
    json_object_set_new(access, "stack", stack);
    return access;
}

static gboolean same_line(const json_t *first, const json_t *second, const char *end)
{
    const json_t *a = json_object_get(first, end), *b = json_object_get(second, end);
    return json_equal(json_object_get(a, "file"), json_object_get(b, "file")) &&
           tc_json_count(a, "line") == tc_json_count(b, "line");
}

static int flow_first(gconstpointer first, gconstpointer second)
{
    const TcConflict *a = *(const TcConflict *const *)first,
                     *b = *(const TcConflict *const *)second;
    return a->order != b->order ? (int)a->order - (int)b->order
                                : (a->tasks[1] > b->tasks[1]) - (a->tasks[1] < b->tasks[1]);
}

static json_t *describe(const TcConflict *conflict, const char *name, GHashTable *sources)
{
    static const char *const kinds[] = {"read-after-write", "write-after-read",
                                        "write-after-write"};
    json_t *finding =
        json_pack("{ss ss sI so so}", "kind", kinds[conflict->order], "variable", name, "count",
                  (json_int_t)conflict->count, "first",
                  describe_access(conflict->chains[0], conflict->tasks[0], sources), "second",
                  describe_access(conflict->chains[1], conflict->tasks[1], sources));
    if (conflict->tasks[0] && conflict->tasks[1])
        json_object_set_new(
            finding, "distance",
            json_integer(ABS((json_int_t)(conflict->tasks[1] - conflict->tasks[0]))));
    return finding;
}

void tc_findings_add(json_t *findings, const TcStorage *storage, GHashTable *sources)
{
    gsize start = json_array_size(findings);
    g_ptr_array_sort(storage->conflicts, flow_first);
    for (guint i = 0; i < storage->conflicts->len; i++) {
        g_autoptr(json_t) finding = describe(storage->conflicts->pdata[i], storage->name, sources);
        json_t *same = NULL;
        for (gsize k = start; !same && k < json_array_size(findings); k++) {
            json_t *other = json_array_get(findings, k);
            if (json_equal(json_object_get(other, "kind"), json_object_get(finding, "kind")) &&
                same_line(other, finding, "first") && same_line(other, finding, "second"))
                same = other;
        }
        if (same)
            json_integer_set(json_object_get(same, "count"),
                             (json_int_t)tc_json_count(same, "count") +
                                 (json_int_t)tc_json_count(finding, "count"));
        else if (json_array_size(findings) - start < MOST_FINDINGS_OF_A_VARIABLE)
            json_array_append(findings, finding);
    }
}

void tc_findings_drop_source(json_t *findings)
{
    for (gsize i = 0; i < json_array_size(findings); i++) {
        json_object_del(json_object_get(json_array_get(findings, i), "first"), "source");
        json_object_del(json_object_get(json_array_get(findings, i), "second"), "source");
    }
}
