#include "lib/diagnose/checks.h"

static gboolean has_current_source_site(const TcModule *module)
{
    for (guint i = 0; i < module->sites->len; i++)
        if (!((TcPlace *)module->sites->pdata[i])->source_changed)
            return TRUE;
    return FALSE;
}

/* A run that failed may never have got as far as the module's first instruction. */
static gboolean failure_explains(const TcManifest *manifest, const TcModule *module)
{
    return manifest->status && module->role != TC_ROLE_EXECUTED && !module->is_static &&
           !module->is_set_id;
}

static void say_not_loaded(GPtrArray *diagnoses, const TcModule *module)
{
    g_autofree char *name = g_path_get_basename(module->path);
    const char *why =
        module->is_static ? "is linked statically without the recorder"
        : module->is_set_id
            ? "is set-uid or set-gid, so it ignores the variables that name the recorder"
        : module->role == TC_ROLE_LAUNCHED
            ? "could not load the recorder"
            : "was not started with the variables that name the recorder";
    TcDiagnosis *diagnosis =
        tc_diagnose(diagnoses, "recorder-not-loaded", NULL, "%s is annotated, but %s", name, why);
    diagnosis->note =
        g_strdup_printf("no process of the run loaded the recorder for %s", module->path);
    if (module->is_static && module->intel_header)
        diagnosis->help = g_strdup("link it without -static, or build it with threadcast's header");
    else if (module->is_static)
        diagnosis->help = g_strdup("link it with $(pkg-config --static --libs threadcast)");
    else if (module->is_set_id)
        diagnosis->help = g_strdup("run a copy that has neither bit");
    else if (module->role == TC_ROLE_LAUNCHED)
        diagnosis->help = g_strdup("check the installation with 'threadcast doctor'");
}

static void say_compiled_out(GPtrArray *diagnoses, const TcModule *module, const TcPlace *site)
{
    g_autofree char *name = g_path_get_basename(module->path);
    if (module->compiled_out) {
        tc_diagnose(diagnoses, "annotations-compiled-out", site,
                    "%s%s was built with ANNOTATE_EXPAND_NULL, which removes the annotations",
                    module->annotated ? "part of " : "", name);
        return;
    }
    tc_diagnose(diagnoses, "annotations-compiled-out", site,
                "the source has annotations, but none was compiled into %s", name)
        ->help = g_strdup("rebuild with the preprocessor options that enable this line");
}

/* Intel's header loads the recorder only when an annotation is reached. */
static void say_none_reached(GPtrArray *diagnoses, const TcModule *module)
{
    g_autofree char *name = g_path_get_basename(module->path);
    TcDiagnosis *diagnosis =
        tc_diagnose(diagnoses, "site-never-hit",
                    module->sites->len ? module->sites->pdata[0] : NULL, "no site of %s ran", name);
    diagnosis->help = g_strdup("run with an input that reaches an annotated loop");
    if (module->role != TC_ROLE_LAUNCHED)
        diagnosis->note = g_strdup("it is built with Intel's header, so it would look the same if "
                                   "what started it removed INTEL_LIBITTNOTIFY64");
}

/* No annotated module was loaded. The files that the command names show why. */
static void explain_silence(GPtrArray *diagnoses, const TcResult *result)
{
    const GPtrArray *modules = tc_names_modules(result->names);
    const TcModule *annotated = NULL, *emptied = NULL, *edited = NULL;
    for (guint i = modules->len; i-- > 0;) {
        const TcModule *module = modules->pdata[i];
        if (module->annotated)
            annotated = annotated && module->role == TC_ROLE_MENTIONED ? annotated : module;
        else if (module->compiled_out || has_current_source_site(module))
            emptied = module;
        else if (module->sites->len)
            edited = module;
    }
    const GPtrArray *arguments = result->manifest->arguments;
    if (annotated && annotated->intel_header && !annotated->is_static && !annotated->is_set_id) {
        say_none_reached(diagnoses, annotated);
    } else if (annotated) {
        if (!failure_explains(result->manifest, annotated))
            say_not_loaded(diagnoses, annotated);
    } else if (emptied) {
        say_compiled_out(diagnoses, emptied, emptied->sites->len ? emptied->sites->pdata[0] : NULL);
    } else if (edited) {
        if (!g_ptr_array_find(result->recording->modules, edited, NULL))
            tc_check_module(diagnoses, edited);
    } else {
        tc_diagnose(diagnoses, "no-annotations", NULL,
                    "%s has no annotations, and ran nothing that has",
                    arguments->len ? (char *)arguments->pdata[0] : "the program");
    }
}

typedef struct {
    GHashTable *places, *lines, *names;
    GHashTable *unplaced_names; /* of those that ran and may be any site of their name */
    gboolean tail_called;
} Reached;

static char *line_key(const TcPlace *place)
{
    return place->file ? g_strdup_printf("%u %s", place->line, place->file)
                       : g_strdup_printf("%p %" G_GUINT64_FORMAT, (const void *)place->module,
                                         place->address);
}

/* With Intel's header, false unless the line table led to a site in the source. */
static gboolean is_listed(const TcPlace *place)
{
    return g_ptr_array_find(place->module->sites, place, NULL);
}

static void note_reached(Reached *reached, const TcPlace *place)
{
    g_hash_table_add(reached->places, (gpointer)place);
    g_hash_table_add(reached->lines, line_key(place));
    if (place->name)
        g_hash_table_add(reached->names, place->name);
    if (place->name && place->module && place->module->intel_header &&
        (place->tail_called || !is_listed(place)))
        g_hash_table_add(reached->unplaced_names, place->name);
    reached->tail_called |= place->tail_called;
}

/* A site whose name is only known at run time is matched by its line, and one with no line by its
 * name, as is one whose namesake could not be placed. With neither, it may be a copy of any that
 * ran.
 */
static gboolean was_reached(const Reached *reached, const TcPlace *site)
{
    g_autofree char *line = line_key(site);
    if (!site->name)
        return reached->tail_called || g_hash_table_contains(reached->lines, line) ||
               (!site->file && g_hash_table_size(reached->lines));
    return g_hash_table_contains(reached->places, site) ||
           ((!site->file || site->source_changed) &&
            g_hash_table_contains(reached->names, site->name)) ||
           (site->module->intel_header &&
            g_hash_table_contains(reached->unplaced_names, site->name));
}

static const TcSite *first_recorded(const TcRecording *recording)
{
    for (guint i = 0; i < recording->sites->len; i++)
        if (((TcSite *)recording->sites->pdata[i])->instances)
            return recording->sites->pdata[i];
    return NULL;
}

static void say_never_hit(GPtrArray *diagnoses, const TcResult *result, const TcModule *module,
                          const TcPlace *site)
{
    g_autofree char *label = tc_place_label(site), *name = g_path_get_basename(module->path);
    const TcSite *other = first_recorded(result->recording);
    g_autofree char *other_label = other ? tc_place_label(other->place) : NULL;
    gboolean cut_short = result->manifest->ending != TC_ENDING_EXITED || result->manifest->status;
    TcDiagnosis *diagnosis = tc_diagnose(diagnoses, "site-never-hit", site, "site '%s' %s", label,
                                         result->running ? "has not run yet" : "never ran");
    if (site->source_only) {
        diagnosis->note = g_strdup_printf(
            "it is in the source but not in %s: the build left it out as unreachable or unused",
            name);
        diagnosis->help = g_strdup("build the program so that it can reach this line");
    } else if (cut_short && !result->running) {
        diagnosis->note = g_strdup_printf("the call is in %s, but the run ended early", name);
    } else {
        diagnosis->note =
            other ? g_strdup_printf("the call is in %s, and site '%s' was recorded in the same run",
                                    name, other_label)
                  : g_strdup_printf("the call is in %s, which was being recorded", name);
    }
    if (result->running)
        diagnosis->severity = TC_NOTE;
}

static void check_sites(GPtrArray *diagnoses, const TcResult *result)
{
    const TcRecording *recording = result->recording;
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) unplaced_names = g_hash_table_new(g_str_hash, g_str_equal);
    Reached reached = {places, lines, names, unplaced_names, FALSE};
    for (guint i = 0; i < recording->sites->len; i++)
        note_reached(&reached, ((TcSite *)recording->sites->pdata[i])->place);
    for (guint i = 0; i < recording->modules->len; i++) {
        const TcModule *module = recording->modules->pdata[i];
        gboolean said_compiled_out = FALSE;
        for (guint k = 0; k < module->sites->len; k++) {
            const TcPlace *site = module->sites->pdata[k];
            if (was_reached(&reached, site) || (site->source_only && site->source_changed))
                continue;
            g_hash_table_add(places, (gpointer)site);
            if (!site->source_only || !module->compiled_out)
                say_never_hit(diagnoses, result, module, site);
            else if (!said_compiled_out++)
                say_compiled_out(diagnoses, module, site);
        }
    }
}

void tc_check_absences(GPtrArray *diagnoses, const TcResult *result)
{
    const TcRecording *recording = result->recording;
    /* What was not stored cannot be said not to have happened. */
    if (recording->loss.totals_lost || result->manifest->lost_threads || result->manifest->spool ||
        recording->flags & (TRACE_UNWRITABLE | TRACE_TOO_MANY_SITES))
        return;
    const TcModule *annotated = NULL;
    for (guint i = 0; i < recording->modules->len; i++) {
        const TcModule *module = recording->modules->pdata[i];
        if (module->annotated || !module->examined)
            annotated = module;
    }
    if (!annotated && !(recording->flags & TRACE_ANNOTATED)) {
        if (result->manifest->ending != TC_ENDING_UNKNOWN)
            explain_silence(diagnoses, result);
        return;
    }
    guint before = diagnoses->len;
    check_sites(diagnoses, result);
    if (annotated && diagnoses->len == before && !(recording->flags & TRACE_ANNOTATED)) {
        g_autofree char *name = g_path_get_basename(annotated->path);
        if (annotated->has_symbols && !annotated->sites->len)
            tc_diagnose(diagnoses, "no-annotations", NULL,
                        "%s has annotations, but none of them begins a site", name);
        else if (!annotated->sites->len)
            tc_diagnose(diagnoses, "site-never-hit", NULL, "no site of %s ran", name)->help =
                g_strdup("run with an input that reaches an annotated loop");
    }
}
