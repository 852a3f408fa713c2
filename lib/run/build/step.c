#include "lib/run/build/step.h"

#include "lib/base/each.h"
#include "lib/source/language.h"

enum { NAME_LENGTH = 16 };

TcStep *tc_step_new(TcStepKind kind, TcSpyTool tool, const char *program, const char *directory)
{
    TcStep *step = g_new(TcStep, 1);
    *step = (TcStep){
        .kind = kind,
        .tool = tool,
        .program = g_strdup(program),
        .directory = g_strdup(directory),
        .source = g_strdup(""),
        .words = g_ptr_array_new_with_free_func(g_free),
        .settings = g_ptr_array_new_with_free_func(g_free),
        .inputs = g_ptr_array_new_with_free_func((GDestroyNotify)tc_step_file_free),
        .outputs = g_ptr_array_new_with_free_func((GDestroyNotify)tc_step_file_free),
    };
    return step;
}

void tc_step_free(TcStep *step)
{
    g_free(step->program);
    g_free(step->directory);
    g_free(step->source);
    g_ptr_array_unref(step->words);
    g_ptr_array_unref(step->settings);
    g_ptr_array_unref(step->inputs);
    g_ptr_array_unref(step->outputs);
    g_free(step);
}

TcStepFile *tc_step_file_new(const char *spelling, const char *path, TcSpyContent content,
                             const char *digest)
{
    TcStepFile *file = g_new(TcStepFile, 1);
    *file = (TcStepFile){.spelling = g_strdup(spelling),
                         .path = g_strdup(path),
                         .digest = g_strdup(digest),
                         .content = content,
                         .members = g_ptr_array_new_with_free_func(g_free)};
    return file;
}

void tc_step_file_free(TcStepFile *file)
{
    g_free(file->spelling);
    g_free(file->path);
    g_free(file->digest);
    g_ptr_array_unref(file->members);
    g_free(file);
}

static TcStepFile *add_copy(TcStep *step, GPtrArray *files, const TcStepFile *file)
{
    TcStepFile *copy = tc_step_file_new(file->spelling, file->path, file->content, file->digest);
    TC_EACH (char, member, file->members)
        g_ptr_array_add(copy->members, g_strdup(member));
    copy->step = step;
    g_ptr_array_add(files, copy);
    return copy;
}

TcStepFile *tc_step_add_input(TcStep *step, const TcStepFile *file)
{
    return add_copy(step, step->inputs, file);
}

TcStepFile *tc_step_add_output(TcStep *step, const TcStepFile *file)
{
    return add_copy(step, step->outputs, file);
}

gboolean tc_step_is_fortran(const TcStep *step)
{
    for (guint i = 0; i + 1 < step->words->len; i++)
        if (g_str_equal(step->words->pdata[i], "-x"))
            return *(const char *)step->words->pdata[i + 1] == 'f';
    return tc_language_is_fortran(tc_language_of(step->source));
}

void tc_checksum_add(GChecksum *checksum, const char *text)
{
    g_checksum_update(checksum, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *tc_step_name(const TcStep *step)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    tc_checksum_add(checksum, step->program);
    tc_checksum_add(checksum, step->directory);
    tc_checksum_add(checksum, step->source);
    tc_checksum_add(checksum, tc_step_product(step)->path);
    /* Some builds pass every source through one temporary file. */
    if (tc_step_has_source(step) && tc_step_source(step)->content == TC_SPY_NEW_TEXT)
        tc_checksum_add(checksum, tc_step_source(step)->digest);
    TC_EACH (char, word, step->words)
        tc_checksum_add(checksum, word);
    return g_strndup(g_checksum_get_string(checksum), NAME_LENGTH);
}

static GVariant *pack_strings(const GPtrArray *strings)
{
    return g_variant_new_bytestring_array((const char *const *)strings->pdata, strings->len);
}

static GVariant *pack_files(const GPtrArray *files)
{
    GVariantBuilder all = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ayayayyaay)"));
    TC_EACH (TcStepFile, file, files)
        g_variant_builder_add(&all, "(^ay^ay^ayy@aay)", file->spelling, file->path, file->digest,
                              file->content, pack_strings(file->members));
    return g_variant_builder_end(&all);
}

GVariant *tc_step_pack(const TcStep *step)
{
    return g_variant_new("(yy^ay^ay^ay@aay@aay@*@*)", step->kind, step->tool, step->program,
                         step->directory, step->source, pack_strings(step->words),
                         pack_strings(step->settings), pack_files(step->inputs),
                         pack_files(step->outputs));
}

static void unpack_strings(GPtrArray *strings, const char **packed)
{
    for (; *packed; packed++)
        g_ptr_array_add(strings, g_strdup(*packed));
}

static gboolean unpack_files(TcStep *step, GPtrArray *files, GVariant *packed)
{
    for (gsize i = 0; i < g_variant_n_children(packed); i++) {
        const char *spelling, *path, *digest;
        guchar content;
        g_autofree const char **members = NULL;
        g_variant_get_child(packed, i, "(^&ay^&ay^&ayy^a&ay)", &spelling, &path, &digest, &content,
                            &members);
        if (*spelling != '/' || *path != '/')
            return FALSE;
        TcStepFile *file = tc_step_file_new(spelling, path, content, digest);
        unpack_strings(file->members, members);
        file->step = step;
        g_ptr_array_add(files, file);
    }
    return TRUE;
}

TcStep *tc_step_unpack(GVariant *packed)
{
    guchar kind, tool;
    const char *program, *directory, *source;
    g_autofree const char **words = NULL, **settings = NULL;
    g_autoptr(GVariant) inputs = NULL, outputs = NULL;
    g_variant_get(packed, "(yy^&ay^&ay^&ay^a&ay^a&ay@*@*)", &kind, &tool, &program, &directory,
                  &source, &words, &settings, &inputs, &outputs);
    g_autoptr(TcStep) step = tc_step_new(kind, tool, program, directory);
    g_free(step->source);
    step->source = g_strdup(source);
    unpack_strings(step->words, words);
    unpack_strings(step->settings, settings);
    if (kind > TC_STEP_OTHER_COMPILER || *directory != '/' ||
        !unpack_files(step, step->inputs, inputs) || !unpack_files(step, step->outputs, outputs) ||
        !step->outputs->len || (!step->inputs->len && kind != TC_STEP_OTHER_COMPILER))
        return NULL;
    return g_steal_pointer(&step);
}

char *tc_step_digest_of(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    if (!file)
        return NULL;
    char digest[TC_SPY_DIGEST_SIZE];
    tc_spy_digest(g_mapped_file_get_contents(file), g_mapped_file_get_length(file), digest);
    return g_strdup(digest);
}

gboolean tc_step_file_is_in_place(const TcStepFile *file)
{
    g_autofree char *digest = tc_step_digest_of(file->path);
    return !g_strcmp0(digest, file->digest);
}
