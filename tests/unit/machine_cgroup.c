#include "lib/machine/cgroup.h"

#include <criterion/criterion.h>
#include <glib/gstdio.h>

static char *root;

static void make_root(void)
{
    root = g_dir_make_tmp("cgroup-XXXXXX", NULL);
}

static void remove_root(void)
{
    g_spawn_sync(NULL, (char *[]){"rm", "-r", root, NULL}, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL,
                 NULL, NULL, NULL, NULL);
    g_free(root);
}

TestSuite(cgroup, .init = make_root, .fini = remove_root);

static void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *directory = g_path_get_dirname(path);
    g_mkdir_with_parents(directory, 0700);
    cr_assert(g_file_set_contents(path, text, -1, NULL));
}

static void expect_limits(guint cores, guint64 limit, guint64 room)
{
    g_autoptr(TcCgroup) cgroup = tc_cgroup_new(root);
    cr_expect_eq(tc_cgroup_cores(cgroup), cores);
    cr_expect_eq(tc_cgroup_memory_limit(cgroup), limit);
    cr_expect(tc_cgroup_has_room(cgroup, room));
    cr_expect_eq(tc_cgroup_has_room(cgroup, room + 1), limit == G_MAXUINT64);
}

static void expect_no_limits(void)
{
    expect_limits(G_MAXUINT, G_MAXUINT64, G_MAXINT64);
}

Test(cgroup, version_2_takes_the_tightest_of_nested_limits)
{
    expect_no_limits();
    put("proc/self/mountinfo", "30 1 0:26 / /c\\040g rw shared:4 - cgroup2 cgroup2 rw\n");
    put("proc/self/cgroup", "0::/job/step:0\n");
    put("c g/job/step:0/cpu.max", "max 100000\n");
    put("c g/job/step:0/memory.max", "max\n");
    put("c g/other/memory.max", "1\n");
    expect_no_limits();

    put("c g/job/cpu.max", "350000 100000\n");
    put("c g/job/memory.max", "9000\n");
    put("c g/job/memory.current", "8000\n");
    put("c g/job/memory.stat", "anon 7000\nactive_file 700\ninactive_file 300\n");
    expect_limits(3, 9000, 1300);

    put("c g/job/step:0/cpu.max", "25000 50000\n");
    put("c g/job/step:0/memory.high", "5000\n");
    put("c g/job/step:0/memory.current", "1000\n");
    expect_limits(1, 5000, 1300);
    put("c g/job/step:0/memory.current", "4900\n");
    expect_limits(1, 5000, 100);
}

Test(cgroup, version_1_has_a_hierarchy_for_each_controller)
{
    put("proc/self/mountinfo", "31 1 0:27 / /set rw - cgroup cgroup rw,cpuset\n"
                               "32 1 0:28 / /cpu rw - cgroup cgroup rw,cpu,cpuacct\n"
                               "33 1 0:29 / /memory rw - cgroup cgroup rw,memory\n"
                               "34 1 0:30 / /unified rw - cgroup2 cgroup2 rw\n");
    put("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/a/b\n3:memory:/m/n\n0::/\n");
    put("cpu/a/b/cpu.cfs_quota_us", "-1\n");
    put("cpu/a/b/cpu.cfs_period_us", "100000\n");
    put("memory/m/n/memory.limit_in_bytes", "9223372036854771712\n");
    expect_no_limits();

    put("cpu/a/cpu.cfs_quota_us", "100000\n");
    put("cpu/a/cpu.cfs_period_us", "50000\n");
    put("memory/m/memory.limit_in_bytes", "9000\n");
    put("memory/m/memory.usage_in_bytes", "8000\n");
    put("memory/m/memory.stat", "inactive_file 5\ntotal_inactive_file 500\n");
    expect_limits(2, 9000, 1500);
}

Test(cgroup, a_container_sees_its_own_group_at_the_mount_point)
{
    put("proc/self/mountinfo", "33 1 0:29 /pod/7 /memory ro - cgroup cgroup rw,memory\n");
    put("proc/self/cgroup", "3:memory:/pod/7\n");
    put("memory/memory.limit_in_bytes", "9000\n");
    expect_limits(G_MAXUINT, 9000, 9000);
    put("memory/memory.stat", "hierarchical_memory_limit 4000\n");
    expect_limits(G_MAXUINT, 4000, 4000);
    put("proc/self/cgroup", "3:memory:/pod/70\n");
    expect_no_limits();
}
