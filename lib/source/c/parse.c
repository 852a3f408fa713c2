#include "lib/source/c/parse.h"

#include "lib/source/c/transfer.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_GCC_WITH_OPENMP_5 = 9, FIRST_CLANG_WITH_OPENMP_5 = 11 };

typedef struct {
    const TcCompilation *compilation;
    char *output, *failure;
} Job;

static const char *parser_path;

void tc_c_parser_set_path(const char *path)
{
    parser_path = g_intern_string(path);
}

static void run_parser(gpointer data, G_GNUC_UNUSED gpointer unused)
{
    Job *job = data;
    const TcCompilation *compilation = job->compilation;
    if (!parser_path) {
        job->failure =
            g_strdup(TC_C_PARSER_FILE " is not installed; build threadcast with libclang");
        return;
    }
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, parser_path);
    g_strv_builder_add(builder, compilation->dialect == TC_DIALECT_C ? "c" : "c++");
    g_strv_builder_add(builder, compilation->directory ? compilation->directory : "/");
    g_strv_builder_add(builder, compilation->path);
    for (char **flag = compilation->flags; *flag; flag++)
        g_strv_builder_add(builder, *flag);
    g_auto(GStrv) command = g_strv_builder_end(builder);
    g_autoptr(GError) error = NULL;
    g_autofree char *messages = NULL;
    int status;
    if (!g_spawn_sync(NULL, command, NULL, G_SPAWN_DEFAULT, NULL, NULL, &job->output, &messages,
                      &status, &error))
        job->failure = g_strconcat(TC_C_PARSER_FILE " could not be run: ", error->message, NULL);
    else if (status)
        job->failure = g_strdup_printf(
            TC_C_PARSER_FILE " %s%s%.*s", WIFSIGNALED(status) ? "crashed" : "failed",
            *messages ? ": " : "", (int)strcspn(messages, "\n"), messages);
}

/* gcc's producer is "GNU C17 12.2.0 ...". */
static void describe_compiler(TcUnit *unit, const char *producer)
{
    static const char clang_lead[] = "clang version ";
    const char *clang = producer ? strstr(producer, clang_lead) : NULL;
    const char *gcc = producer && g_str_has_prefix(producer, "GNU C")
                          ? strchr(producer + strlen("GNU C"), ' ')
                          : NULL;
    unit->is_for_clang = clang != NULL;
    unit->openmp =
        (clang && strtol(clang + strlen(clang_lead), NULL, 10) >= FIRST_CLANG_WITH_OPENMP_5) ||
                (gcc && strtol(gcc, NULL, 10) >= FIRST_GCC_WITH_OPENMP_5)
            ? 50
            : 45;
}

static TcUnit *read_unit(Job *job, TcSourceTexts *texts)
{
    g_autofree char *output = job->output, *failure = job->failure;
    TcUnit *unit = tc_unit_new(job->compilation->path);
    if (failure || !tc_unit_decode(unit, output, texts)) {
        tc_unit_free(unit);
        unit = tc_unit_new(job->compilation->path);
        const TcParseError error = {
            .file = unit->path,
            .message = g_intern_string(
                failure ? failure : "what " TC_C_PARSER_FILE " wrote does not fit the files"),
            .is_fatal = TRUE};
        g_array_append_val(unit->errors, error);
    }
    describe_compiler(unit, job->compilation->producer);
    return unit;
}

GPtrArray *tc_c_parse(const GPtrArray *compilations, TcSourceTexts *texts)
{
    GPtrArray *units = g_ptr_array_new_with_free_func((GDestroyNotify)tc_unit_free);
    if (!compilations->len)
        return units;
    g_autofree Job *jobs = g_new0(Job, compilations->len);
    GThreadPool *pool = g_thread_pool_new(
        run_parser, NULL, (gint)MIN(g_get_num_processors(), compilations->len), TRUE, NULL);
    for (guint i = 0; i < compilations->len; i++) {
        jobs[i].compilation = compilations->pdata[i];
        g_thread_pool_push(pool, &jobs[i], NULL);
    }
    g_thread_pool_free(pool, FALSE, TRUE);
    for (guint i = 0; i < compilations->len; i++)
        g_ptr_array_add(units, read_unit(&jobs[i], texts));
    return units;
}
