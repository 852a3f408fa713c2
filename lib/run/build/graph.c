#include "lib/run/build/graph.h"

#include "lib/base/each.h"
#include "lib/run/build/elf_files.h"
#include "lib/run/build/tree.h"

#include <stdlib.h>

typedef struct {
    TcBuildLog *record;
    TcGraph *graph;
    TcTree *tree;
    GHashTable *outputs;  /* from a digest to the TcStepFiles that have it, the oldest first */
    GHashTable *archives; /* from a digest to the TcStepFile */
    GHashTable *visited;  /* TcSteps */
    GHashTable *digests;  /* of files as they are now, by path */
    GPtrArray *unmade;    /* the binary inputs that no step made */
} Search;

gboolean tc_graph_is_copied(const TcStepFile *input)
{
    return !input->origin && (tc_step_file_is_text(input) || input->content == TC_SPY_MODULE);
}

static const char *digest_now(Search *search, const char *path)
{
    if (!g_hash_table_contains(search->digests, path))
        g_hash_table_insert(search->digests, g_strdup(path), tc_step_digest_of(path));
    return g_hash_table_lookup(search->digests, path);
}

static const char *shown(const char *path)
{
    g_autofree char *here = realpath(".", NULL);
    return here && here[1] && tc_spy_is_below(path, here) && path[strlen(here)]
               ? path + strlen(here) + 1
               : path;
}

static char *cleaning_command(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        g_autofree char *cache = g_build_filename(folder, "CMakeCache.txt", NULL);
        g_autofree char *ninja = g_build_filename(folder, "build.ninja", NULL);
        g_autofree char *here = realpath(".", NULL);
        const char *name = g_strcmp0(folder, here) ? shown(folder) : ".";
        if (g_file_test(cache, G_FILE_TEST_EXISTS))
            return g_strdup_printf("`cmake --build %s --target clean`", name);
        if (g_file_test(ninja, G_FILE_TEST_EXISTS))
            return g_strdup_printf("`ninja -C %s clean`", name);
    }
    return g_strdup("`make clean`, or whatever removes the objects");
}

static gboolean fail_unseen(const char *before, const char *path, const char *after, GError **error)
{
    g_autofree char *command = cleaning_command(path);
    g_set_error(error, TC_BUILD_ERROR, TC_BUILD_NOT_SEEN, "%s %s%s; first run %s", before,
                shown(path), after, command);
    return FALSE;
}

/* The newest output with that content, by preference in that place, before any stripping. */
static const TcStepFile *find_output(const Search *search, const char *digest, const char *path)
{
    for (guint edits = 0; digest && edits <= search->record->steps->len; edits++) {
        const GPtrArray *files = g_hash_table_lookup(search->outputs, digest);
        if (!files)
            return NULL;
        const TcStepFile *found = NULL;
        TC_EACH (TcStepFile, file, files)
            if (!found || g_strcmp0(found->path, path) || !g_strcmp0(file->path, path))
                found = file;
        if (!found || found->step->kind != TC_STEP_EDIT)
            return found;
        digest = tc_step_source(found->step)->digest;
        path = tc_step_source(found->step)->path;
    }
    return NULL;
}

/* An installed copy may have been edited in ways that the spy does not see. */
static const TcStepFile *find_by_build_id(Search *search, const char *path)
{
    g_autofree char *id = tc_file_build_id(path);
    for (guint i = search->record->steps->len; id && i--;) {
        const TcStepFile *product = tc_step_product(search->record->steps->pdata[i]);
        if (product->content != TC_SPY_LINKED || product->step->kind == TC_STEP_EDIT)
            continue;
        g_autofree char *other = tc_file_build_id(product->path);
        if (!g_strcmp0(id, other) && !g_strcmp0(digest_now(search, product->path), product->digest))
            return product;
    }
    return NULL;
}

/* The step that made what is now at `path`. */
static TcStep *link_of(Search *search, const char *path)
{
    const TcStepFile *output = find_output(search, digest_now(search, path), path);
    if (!output)
        output = find_by_build_id(search, path);
    return output && output->content == TC_SPY_LINKED ? output->step : NULL;
}

/* One that no step made is taken out, and keeps the archive as its spelling. */
static gboolean add_member(const Search *search, TcStep *step, const TcStepFile *archive,
                           const char *digest)
{
    const TcStepFile *made = find_output(search, digest, NULL);
    if (made) {
        tc_step_add_input(step, made);
        return TRUE;
    }
    g_autofree char *folder = g_build_filename(search->record->folder, "members", NULL);
    g_autofree char *path = tc_file_extract_member(archive->path, digest, folder);
    if (!path)
        return FALSE;
    TcStepFile *member = tc_step_file_new(archive->path, path, TC_SPY_OBJECT, digest);
    member->step = step;
    g_ptr_array_add(step->inputs, member);
    return TRUE;
}

/* A step that makes it from its members. NULL if the build made none of them. */
static const TcStepFile *find_archive(Search *search, const TcStepFile *archive, GError **error)
{
    const TcStepFile *known = g_hash_table_lookup(search->archives, archive->digest);
    if (known)
        return known;
    g_autoptr(TcStep) step =
        tc_step_new(TC_STEP_ARCHIVE, TC_SPY_NO_TOOL, "ar", archive->step->directory);
    gboolean is_any_made = FALSE;
    TC_EACH (char, digest, archive->members)
        is_any_made |= find_output(search, digest, NULL) != NULL;
    if (!is_any_made)
        return NULL;
    TC_EACH (char, digest, archive->members)
        if (!add_member(search, step, archive, digest)) {
            fail_unseen("the build compiled only part of", archive->path, "", error);
            return NULL;
        }
    TcStepFile *output = tc_step_add_output(step, archive);
    g_hash_table_insert(search->archives, output->digest, output);
    g_ptr_array_add(search->graph->archives, g_steal_pointer(&step));
    return output;
}

/* A replay reads the headers themselves. */
static void unpack_precompiled(TcStep *step, TcStepFile *input, const TcStep *maker)
{
    g_free(input->spelling);
    input->spelling = g_strdup(tc_step_source(maker)->spelling);
    TC_EACH (TcStepFile, header, maker->inputs)
        if (tc_step_file_is_text(header))
            tc_step_add_input(step, header);
}

static gboolean find_origin(Search *search, TcStepFile *input, GError **error)
{
    TcStep *step = input->step;
    const TcStepFile *origin = find_output(search, input->digest, input->path);
    if (tc_step_file_is_text(input)) {
        if (origin && origin->step != step && step->kind == TC_STEP_COMPILE &&
            input == tc_step_source(step))
            input->origin = origin;
        return TRUE;
    }
    if (input->content == TC_SPY_PRECOMPILED) {
        if (!origin)
            return fail_unseen("the build did not compile", input->path, "", error);
        unpack_precompiled(step, input, origin->step);
        return TRUE;
    }
    /* A program loads the library that is there now, whichever it was linked with. */
    const TcStep *link = input->content == TC_SPY_LINKED ? link_of(search, input->path) : NULL;
    if (link && link != step)
        origin = tc_step_product(link);
    g_autoptr(GError) fault = NULL;
    if (!origin && input->content == TC_SPY_ARCHIVE)
        origin = find_archive(search, input, &fault);
    if (fault) {
        g_propagate_error(error, g_steal_pointer(&fault));
        return FALSE;
    }
    input->origin = origin;
    if (!origin)
        g_ptr_array_add(search->unmade, input);
    return TRUE;
}

static gboolean visit(Search *search, TcStep *step, GError **error)
{
    if (!g_hash_table_add(search->visited, step))
        return TRUE;
    if (step->kind == TC_STEP_OTHER_COMPILER) {
        g_set_error(
            error, TC_BUILD_ERROR, TC_BUILD_OTHER_COMPILER,
            "%s was built by %s, and threadcast can drive only gcc, g++, gfortran and clang",
            shown(tc_step_product(step)->path), basename(step->program));
        return FALSE;
    }
    for (guint i = 0; i < step->inputs->len; i++) {
        TcStepFile *input = step->inputs->pdata[i];
        if (!find_origin(search, input, error) ||
            (input->origin && !visit(search, input->origin->step, error)))
            return FALSE;
    }
    g_ptr_array_add(search->graph->steps, step);
    return TRUE;
}

static gboolean check_copied_files(Search *search, GError **error)
{
    TC_EACH (TcStep, step, search->graph->steps)
        TC_EACH (TcStepFile, input, step->inputs) {
            if (!tc_graph_is_copied(input))
                continue;
            g_autofree char *path = tc_build_log_text_path(search->record, input);
            if (g_strcmp0(digest_now(search, path), input->digest) == 0)
                continue;
            g_autofree char *cause =
                g_strdup_printf("%s has changed since the build last made", shown(input->path));
            return fail_unseen(cause, tc_step_product(step)->path, "", error);
        }
    return TRUE;
}

static const char *users_place(const TcStepFile *file)
{
    return file->step->kind == TC_STEP_ARCHIVE ? file->spelling : file->path;
}

/* A binary whose source is at hand was probably built before the record began. If a clean build
 * leaves it as it was, then it is somebody else's after all. */
static gboolean check_unmade_files(Search *search, GError **error)
{
    TcBuildLog *record = search->record;
    guint compiled = 0, fresh = 0;
    TC_EACH (TcStep, step, search->graph->steps) {
        compiled += step->kind == TC_STEP_COMPILE;
        fresh += step->kind == TC_STEP_COMPILE && step->is_fresh;
    }
    const TcStepFile *missed = NULL;
    g_autoptr(GPtrArray) doubted = g_ptr_array_new();
    gboolean has_learnt = FALSE;
    TC_EACH (TcStepFile, file, search->unmade) {
        if (compiled && (g_hash_table_contains(record->prebuilt, file->digest) ||
                         (digest_now(search, file->path) &&
                          !tc_tree_has_source_of(search->tree, users_place(file), file->path))))
            continue;
        has_learnt = TRUE;
        if (compiled && fresh == compiled && digest_now(search, file->path) &&
            g_hash_table_contains(record->doubted, file->digest)) {
            g_hash_table_add(record->prebuilt, g_strdup(file->digest));
            continue;
        }
        missed = missed ? missed : file;
        g_ptr_array_add(doubted, file->digest);
    }
    TC_EACH (char, digest, doubted)
        g_hash_table_add(record->doubted, g_strdup(digest));
    if (has_learnt && !tc_build_log_save(record, error))
        return FALSE;
    return !missed ||
           fail_unseen(missed->step->kind == TC_STEP_ARCHIVE ? "the build compiled only part of"
                                                             : "the build did not compile",
                       users_place(missed), "", error);
}

/* Every place that holds what a link made: the build may have moved or copied it. */
static GHashTable *find_binaries(Search *search, gboolean searches_tree)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    if (searches_tree)
        g_ptr_array_extend(paths, (GPtrArray *)tc_tree_binaries(search->tree), NULL, NULL);
    TC_EACH (TcStep, step, search->record->steps) {
        const TcStepFile *product = tc_step_product(step);
        if (product->content == TC_SPY_LINKED && !strstr(product->path, "/CMakeFiles/") &&
            !strstr(product->path, "/meson-private/"))
            g_ptr_array_add(paths, product->path);
        TC_EACH (TcStepFile, input, step->inputs)
            if (input->content == TC_SPY_LINKED)
                g_ptr_array_add(paths, input->path);
    }
    GHashTable *binaries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    TC_EACH (char, path, paths) {
        TcStep *link = link_of(search, path);
        if (link)
            g_hash_table_insert(binaries, g_strdup(path), link);
    }
    return binaries;
}

static gboolean is_not_visited(gpointer path, gpointer step, gpointer visited)
{
    (void)path;
    return !g_hash_table_contains(visited, step);
}

static gboolean visit_program(Search *search, const char *program, GError **error)
{
    g_autofree char *found =
        strchr(program, '/') ? g_strdup(program) : g_find_program_in_path(program);
    g_autofree char *path = found ? realpath(found, NULL) : NULL;
    if (!path) {
        g_set_error(error, TC_BUILD_ERROR, TC_BUILD_FAILED,
                    "there is no program %s after the build", program);
        return FALSE;
    }
    TcStep *link = link_of(search, path);
    GHashTable *binaries = search->graph->binaries = find_binaries(search, !link);
    if (link) {
        g_hash_table_insert(binaries, g_strdup(path), link);
        const gboolean is_covered = visit(search, link, error);
        g_hash_table_foreach_remove(binaries, is_not_visited, search->visited);
        return is_covered;
    }
    /* A shell or an interpreter is as good as a script. */
    if (tc_file_is_elf(path) && !tc_spy_is_system_path(path))
        return fail_unseen("the build did not link", path, "", error);
    if (!g_hash_table_size(binaries))
        return fail_unseen("the build linked no program for", path, " to run", error);
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, binaries);
    for (gpointer step; g_hash_table_iter_next(&each, NULL, &step);)
        g_hash_table_add(wanted, step);
    TC_EACH (TcStep, step, search->record->steps)
        if (g_hash_table_contains(wanted, step) && !visit(search, step, error))
            return FALSE;
    return TRUE;
}

static GHashTable *index_outputs(const GPtrArray *steps)
{
    GHashTable *outputs =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    TC_EACH (TcStep, step, steps)
        TC_EACH (TcStepFile, file, step->outputs) {
            if (!g_hash_table_contains(outputs, file->digest))
                g_hash_table_insert(outputs, file->digest, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(outputs, file->digest), file);
        }
    return outputs;
}

TcGraph *tc_graph_new(TcBuildLog *record, const char *program, const char *scratch, GError **error)
{
    g_autoptr(TcGraph) graph = g_new(TcGraph, 1);
    *graph = (TcGraph){.steps = g_ptr_array_new(),
                       .archives = g_ptr_array_new_with_free_func((GDestroyNotify)tc_step_free)};
    g_autoptr(TcTree) tree = tc_tree_new(record->steps, scratch);
    g_autoptr(GHashTable) outputs = index_outputs(record->steps),
                          archives = g_hash_table_new(g_str_hash, g_str_equal),
                          visited = g_hash_table_new(NULL, NULL),
                          digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GPtrArray) unmade = g_ptr_array_new();
    Search search = {record, graph, tree, outputs, archives, visited, digests, unmade};
    return visit_program(&search, program, error) && check_unmade_files(&search, error) &&
                   check_copied_files(&search, error)
               ? g_steal_pointer(&graph)
               : NULL;
}

void tc_graph_free(TcGraph *graph)
{
    g_ptr_array_unref(graph->steps);
    g_clear_pointer(&graph->binaries, g_hash_table_unref);
    g_ptr_array_unref(graph->archives);
    g_free(graph);
}
