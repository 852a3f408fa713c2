#include "lib/result/parts.h"

#include "lib/base/error.h"
#include "lib/base/xml_document.h"
#include "lib/result/spool.h"
#include "lib/store/project.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#define PART_PREFIX "rank-"
#define SUMMARY_FILE "summed-up"

/* A launch that is going on has a directory of this name and its digest, the roll, with an entry
 * for each rank that runs. Whoever removes the roll sums up. */
#define ROLL_PREFIX "launch-"

enum { POLL_MICROSECONDS = 100000 };

/* Seconds: for ranks that have not started, or that may be about to end too; for the summary. */
static const double straggler_patience = 3, summary_patience = 60;

char *tc_part_path(const char *result, guint rank)
{
    return g_strdup_printf("%s/" PART_PREFIX "%u", result, rank);
}

static char *roll_path(const char *result, const TcRank *rank)
{
    return g_strconcat(result, "/" ROLL_PREFIX, rank->launch, NULL);
}

static char *entry_path(const char *result, const TcRank *rank)
{
    return g_strdup_printf("%s/" ROLL_PREFIX "%s/%u", result, rank->launch, rank->number);
}

/* Returns 0 or an errno: ENOENT if the result is not this launch's, and EEXIST if it is an earlier
 * collection of the launch. */
static int join(const char *result, const TcRank *rank)
{
    g_autofree char *entry = entry_path(result, rank), *part = tc_part_path(result, rank->number);
    if (g_file_test(part, G_FILE_TEST_EXISTS))
        return EEXIST;
    if (g_mkdir(entry, 0700) != 0)
        return errno == ENOTDIR || errno == EACCES ? ENOENT : errno;
    int number = g_mkdir(part, 0700) == 0 ? 0 : errno;
    if (number)
        g_rmdir(entry);
    return number;
}

/* The result appears with its roll in it, so another rank can always tell whose it is. Returns 0
 * also if another took the name first. */
static int publish(const char *project, const char *result, const TcRank *rank)
{
    if (g_file_test(result, G_FILE_TEST_EXISTS))
        return 0;
    g_autofree char *draft = g_build_filename(project, ".draft.XXXXXX", NULL);
    if (!g_mkdtemp(draft))
        return errno;
    g_autofree char *roll = roll_path(draft, rank);
    int number = g_mkdir(roll, 0700) == 0 && g_rename(draft, result) == 0 ? 0 : errno;
    if (number)
        tc_spool_remove(draft);
    return number == ENOTEMPTY || number == EEXIST ? 0 : number;
}

char *tc_part_new(const char *project, const char *kind, const TcRank *rank, GError **error)
{
    int number = g_mkdir_with_parents(project, 0777) == 0 ? ENOENT : errno;
    g_autoptr(GPtrArray) known = tc_project_results(project, NULL);
    guint64 next = tc_project_next_number(known);
    g_autofree char *result = NULL;
    for (guint left = known->len; number == ENOENT || number == EEXIST;) {
        g_free(result);
        if (left) {
            result = g_strdup(known->pdata[--left]);
            number = tc_project_is_of_kind(result, kind) ? join(result, rank) : ENOENT;
            continue;
        }
        result = tc_project_result_path(project, kind, next++);
        if ((number = publish(project, result, rank)))
            break;
        number = join(result, rank);
    }
    if (number) {
        tc_fail_with_errno(error, number, project);
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(result, NULL);
    return tc_part_path(absolute, rank->number);
}

void tc_part_leave(const char *part, const TcRank *rank)
{
    g_autofree char *result = g_path_get_dirname(part), *entry = entry_path(result, rank);
    g_rmdir(entry);
}

static gboolean have_all_joined(const char *result, const TcRank *rank)
{
    g_autoptr(GArray) parts = tc_parts_list(result);
    return parts->len >= rank->count;
}

gboolean tc_part_finish(const char *part, const TcRank *rank, gboolean early)
{
    g_autofree char *result = g_path_get_dirname(part), *roll = roll_path(result, rank);
    g_autoptr(GTimer) timer = g_timer_new();
    while (!have_all_joined(result, rank) && g_timer_elapsed(timer, NULL) < straggler_patience)
        g_usleep(POLL_MICROSECONDS);
    tc_part_leave(part, rank);
    while (g_rmdir(roll) != 0) {
        if (!early || errno == ENOENT)
            return FALSE;
        if (g_timer_elapsed(timer, NULL) >= straggler_patience) {
            g_autofree char *taken = g_strdup_printf("%s.%u", roll, rank->number);
            gboolean first = g_rename(roll, taken) == 0;
            tc_spool_remove(taken);
            return first;
        }
        g_usleep(POLL_MICROSECONDS);
    }
    return TRUE;
}

void tc_parts_announce_summary(const char *result, gboolean has_data)
{
    g_autofree char *path = g_build_filename(result, SUMMARY_FILE, NULL);
    const char *text = has_data ? "" : "no data\n"; /* an empty file fits on a full disk */
    tc_replace_file(path, text, strlen(text), NULL);
}

gboolean tc_parts_await_summary(const char *result)
{
    g_autofree char *path = g_build_filename(result, SUMMARY_FILE, NULL), *text = NULL;
    g_autoptr(GTimer) timer = g_timer_new();
    while (!g_file_get_contents(path, &text, NULL, NULL) &&
           g_timer_elapsed(timer, NULL) < summary_patience)
        g_usleep(POLL_MICROSECONDS);
    return !text || !text[0];
}

static int rising(gconstpointer first, gconstpointer second)
{
    return (int)*(const guint *)first - (int)*(const guint *)second;
}

GArray *tc_parts_list(const char *result)
{
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GDir) listing = g_dir_open(result, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        const char *digits = g_str_has_prefix(name, PART_PREFIX) ? name + strlen(PART_PREFIX) : "";
        guint64 number;
        if (g_ascii_string_to_unsigned(digits, 10, 0, TC_MOST_RANKS, &number, NULL) &&
            (digits[0] != '0' || !digits[1]))
            g_array_append_vals(ranks, &(guint){(guint)number}, 1);
    }
    g_array_sort(ranks, rising);
    return ranks;
}
