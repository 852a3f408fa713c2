#include "lib/machine/cgroup.h"

#include <string.h>

/* Version 1 shows no limit as the largest whole number of pages below 2^63 bytes. */
#define UNLIMITED_FROM (G_GUINT64_CONSTANT(1) << 62)

typedef struct {
    char *directory;
    gboolean version_2;
    guint64 bytes;
} MemoryLimit;

struct TcCgroup {
    guint cores;
    GArray *memory; /* MemoryLimit */
};

/* Empty if the file cannot be read. */
static GStrv read_split(const char *directory, const char *name, const char *separators)
{
    g_autofree char *path = g_build_filename(directory, name, NULL), *text = NULL;
    g_file_get_contents(path, &text, NULL, NULL);
    return g_strsplit_set(text ? text : "", separators, -1);
}

/* `otherwise` also stands for "max" and -1, which both mean no limit. */
static guint64 number_or(const char *word, guint64 otherwise)
{
    guint64 number;
    return word && g_ascii_string_to_unsigned(word, 10, 0, UNLIMITED_FROM, &number, NULL)
               ? number
               : otherwise;
}

/* The number after the word `key`, or with no key the file's first. */
static guint64 read_number(const char *directory, const char *name, const char *key,
                           guint64 otherwise)
{
    g_auto(GStrv) words = read_split(directory, name, " \n");
    char **word = words;
    while (key && *word && !g_str_equal(*word++, key))
        continue;
    return number_or(*word, otherwise);
}

static void read_quota(TcCgroup *cgroup, const char *directory, gboolean version_2)
{
    guint64 quota, period;
    if (version_2) {
        g_auto(GStrv) words = read_split(directory, "cpu.max", " \n");
        quota = number_or(words[0], 0);
        period = quota ? number_or(words[1], 0) : 0;
    } else {
        quota = read_number(directory, "cpu.cfs_quota_us", NULL, 0);
        period = read_number(directory, "cpu.cfs_period_us", NULL, 0);
    }
    if (quota && period)
        cgroup->cores = (guint)CLAMP(quota / period, 1, cgroup->cores);
}

/* Past memory.high a group is throttled. Version 1 also tells of ancestors that a container hides.
 */
static void read_memory_limit(TcCgroup *cgroup, const char *directory, gboolean version_2)
{
    guint64 hard = read_number(directory, version_2 ? "memory.max" : "memory.limit_in_bytes", NULL,
                               G_MAXUINT64);
    guint64 other =
        version_2 ? read_number(directory, "memory.high", NULL, G_MAXUINT64)
                  : read_number(directory, "memory.stat", "hierarchical_memory_limit", G_MAXUINT64);
    if (MIN(hard, other) < G_MAXUINT64)
        g_array_append_vals(cgroup->memory,
                            &(MemoryLimit){g_strdup(directory), version_2, MIN(hard, other)}, 1);
}

static gboolean list_has(const char *list, const char *item)
{
    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    return g_strv_contains((const char *const *)items, item);
}

/* From lines such as 4:cpu,cpuacct:/jobs/7. Version 2's has no controller. */
static char *own_group(GStrv memberships, const char *controller)
{
    for (char **line = memberships; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) == 3 &&
            (controller ? list_has(fields[1], controller) : !fields[1][0]))
            return g_strdup(fields[2]);
    }
    return NULL;
}

typedef struct {
    const char *point;
    const char *top; /* the group that it shows there; in a container, not the root */
    gboolean version_2;
} Mount;

/* Reads `group`, which may be NULL, and each of its ancestors that the mount shows. */
static void read_ancestry(TcCgroup *cgroup, const Mount *mount, const char *group,
                          void (*read_level)(TcCgroup *, const char *, gboolean))
{
    const char *top = g_str_equal(mount->top, "/") ? "" : mount->top;
    if (!group || !g_str_has_prefix(group, top) || !strchr("/", group[strlen(top)]))
        return;
    g_auto(GStrv) names = g_strsplit(group + strlen(top), "/", -1);
    if (g_strv_contains((const char *const *)names, "..")) /* it is outside our namespace */
        return;
    g_autoptr(GString) directory = g_string_new(mount->point);
    read_level(cgroup, directory->str, mount->version_2);
    for (char **name = names; *name; name++) {
        g_string_append_printf(directory, "/%s", *name);
        if (**name)
            read_level(cgroup, directory->str, mount->version_2);
    }
}

/* `line` is one of mountinfo's; see proc(5). */
static void read_mount(TcCgroup *cgroup, const char *root, const char *line, GStrv memberships)
{
    enum { TOP = 3, POINT = 4, TYPE = 0, OPTIONS = 2 };
    const char *separator = strstr(line, " - cgroup");
    if (!separator)
        return;
    g_auto(GStrv) place = g_strsplit(line, " ", -1), kind = g_strsplit(separator + 3, " ", -1);
    if (g_strv_length(place) <= POINT || g_strv_length(kind) <= OPTIONS)
        return;
    g_autofree char *top = g_strcompress(place[TOP]), *point = g_strcompress(place[POINT]);
    g_autofree char *path = g_build_filename(root, point, NULL);
    const Mount mount = {path, top, g_str_equal(kind[TYPE], "cgroup2")};
    g_autofree char *cpu = own_group(memberships, mount.version_2 ? NULL : "cpu");
    g_autofree char *memory = own_group(memberships, mount.version_2 ? NULL : "memory");
    if (mount.version_2 || list_has(kind[OPTIONS], "cpu"))
        read_ancestry(cgroup, &mount, cpu, read_quota);
    if (mount.version_2 || list_has(kind[OPTIONS], "memory"))
        read_ancestry(cgroup, &mount, memory, read_memory_limit);
}

TcCgroup *tc_cgroup_new(const char *root)
{
    TcCgroup *cgroup = g_new(TcCgroup, 1);
    *cgroup = (TcCgroup){G_MAXUINT, g_array_new(FALSE, FALSE, sizeof(MemoryLimit))};
    g_auto(GStrv) memberships = read_split(root, "proc/self/cgroup", "\n");
    g_auto(GStrv) mounts = read_split(root, "proc/self/mountinfo", "\n");
    for (char **line = mounts; *line; line++)
        read_mount(cgroup, root, *line, memberships);
    return cgroup;
}

void tc_cgroup_free(TcCgroup *cgroup)
{
    for (guint i = 0; i < cgroup->memory->len; i++)
        g_free(g_array_index(cgroup->memory, MemoryLimit, i).directory);
    g_array_unref(cgroup->memory);
    g_free(cgroup);
}

guint tc_cgroup_cores(const TcCgroup *cgroup)
{
    return cgroup->cores;
}

guint64 tc_cgroup_memory_limit(const TcCgroup *cgroup)
{
    guint64 least = G_MAXUINT64;
    for (guint i = 0; i < cgroup->memory->len; i++)
        least = MIN(least, g_array_index(cgroup->memory, MemoryLimit, i).bytes);
    return least;
}

static gboolean has_room_under(const MemoryLimit *limit, guint64 bytes)
{
    guint64 used = read_number(
        limit->directory, limit->version_2 ? "memory.current" : "memory.usage_in_bytes", NULL, 0);
    if (used + bytes <= limit->bytes) /* memory.stat is slow to read */
        return TRUE;
    guint64 idle = read_number(limit->directory, "memory.stat",
                               limit->version_2 ? "inactive_file" : "total_inactive_file", 0);
    return used - MIN(used, idle) + bytes <= limit->bytes;
}

gboolean tc_cgroup_has_room(const TcCgroup *cgroup, guint64 bytes)
{
    for (guint i = 0; i < cgroup->memory->len; i++)
        if (!has_room_under(&g_array_index(cgroup->memory, MemoryLimit, i), bytes))
            return FALSE;
    return TRUE;
}
