#include "lib/store/rank.h"

#include "lib/base/processes.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Slurm numbers a batch script and salloc's shell from the top of the range. */
#define FIRST_SPECIAL_STEP 0xfffffff0u

/* Versions 1 and 5 of its format begin alike. */
enum { NEWEST_PALS_FILE = 5 };

static gboolean read_number(GStrv environment, const char *name, guint most, guint *number)
{
    const char *text = g_environ_getenv(environment, name);
    guint64 value;
    if (!text || !g_ascii_string_to_unsigned(text, 10, 0, most, &value, NULL))
        return FALSE;
    *number = (guint)value;
    return TRUE;
}

static gboolean read_place(TcRank *rank, GStrv environment, const char *number, const char *count)
{
    return read_number(environment, number, TC_MOST_RANKS, &rank->number) &&
           read_number(environment, count, TC_MOST_RANKS, &rank->count);
}

static void add_variable(GString *identity, GStrv environment, const char *name)
{
    const char *value = g_environ_getenv(environment, name);
    g_string_append_printf(identity, "%s\n", value ? value : "");
}

static gboolean read_open_mpi(TcRank *rank, GStrv environment, GString *identity)
{
    if (!read_place(rank, environment, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"))
        return FALSE;
    read_number(environment, "OMPI_COMM_WORLD_LOCAL_SIZE", rank->count, &rank->on_node);
    add_variable(identity, environment, "PMIX_NAMESPACE");
    /* A random key, where that name has only 16 bits. */
    add_variable(identity, environment, "OMPI_MCA_orte_precondition_transports");
    return TRUE;
}

/* From a list such as 4(x2),3. */
static guint slurm_tasks_on_node(GStrv environment)
{
    const char *list = g_environ_getenv(environment, "SLURM_STEP_TASKS_PER_NODE");
    g_auto(GStrv) runs = g_strsplit(list ? list : "", ",", -1);
    guint node = 0;
    read_number(environment, "SLURM_NODEID", TC_MOST_RANKS, &node);
    for (char **run = runs; *run; run++) {
        const char *times = strchr(*run, 'x');
        guint64 nodes = times ? g_ascii_strtoull(times + 1, NULL, 10) : 1;
        if (node < nodes)
            return (guint)MIN(g_ascii_strtoull(*run, NULL, 10), TC_MOST_RANKS);
        node -= nodes;
    }
    return 0;
}

/* A shell from `srun --pty` has the variables of rank 0, but runs a command once. The steps that it
 * starts inherit SLURM_PTY_PORT, so what tells them from it is that their tasks have no terminal.
 * Where the task is out of sight, as from a container, a job's first step is taken for the shell.
 */
static gboolean is_in_slurm_shell(GStrv environment)
{
    guint number = 0, task = 0, step = 0;
    read_number(environment, "SLURM_PROCID", TC_MOST_RANKS, &number);
    if (number || !g_environ_getenv(environment, "SLURM_PTY_PORT"))
        return FALSE;
    read_number(environment, "SLURM_TASK_PID", G_MAXINT, &task);
    read_number(environment, "SLURM_STEP_ID", FIRST_SPECIAL_STEP - 1, &step);
    return tc_process_birth((GPid)task) ? tc_process_has_terminal((GPid)task) : step == 0;
}

static void add_slurm_step(GString *identity, GStrv environment)
{
    add_variable(identity, environment, "SLURM_JOB_ID");
    add_variable(identity, environment, "SLURM_STEP_ID");
    add_variable(identity, environment, "SLURM_RESTART_COUNT");
}

static gboolean read_slurm(TcRank *rank, GStrv environment, GString *identity)
{
    guint step;
    if (!read_number(environment, "SLURM_STEP_ID", FIRST_SPECIAL_STEP - 1, &step) ||
        !read_place(rank, environment, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"))
        return FALSE;
    rank->on_node = slurm_tasks_on_node(environment);
    add_slurm_step(identity, environment);
    return TRUE;
}

/* MPICH's mpiexec names its launch in no variable, but starts a proxy on each node with its own
 * host and port. */
static void add_hydra_address(GString *identity)
{
    for (GPid process = getppid(); process > 1; process = tc_process_parent(process)) {
        g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", process), *words = NULL;
        gsize length = 0;
        g_file_get_contents(path, &words, &length, NULL);
        for (gsize at = 0; at < length; at += strlen(words + at) + 1) {
            if (strcmp(words + at, "--control-port") == 0 && at + strlen(words + at) < length) {
                g_string_append(identity, words + at + strlen(words + at) + 1);
                return;
            }
        }
    }
}

/* The mpiexec of MPICH and of Intel MPI. */
static gboolean read_hydra(TcRank *rank, GStrv environment, GString *identity)
{
    if (!read_place(rank, environment, "PMI_RANK", "PMI_SIZE") ||
        !read_number(environment, "MPI_LOCALNRANKS", rank->count, &rank->on_node))
        return FALSE;
    if (g_environ_getenv(environment, "I_MPI_HYDRA_UUID"))
        add_variable(identity, environment, "I_MPI_HYDRA_UUID");
    else
        add_hydra_address(identity);
    return TRUE;
}

/* srun --mpi=pmi2, and Cray's PALS with its own PMI. */
static gboolean read_pmi(TcRank *rank, GStrv environment, GString *identity)
{
    if (!read_place(rank, environment, "PMI_RANK", "PMI_SIZE"))
        return FALSE;
    if (!read_number(environment, "PMI_LOCAL_SIZE", rank->count, &rank->on_node) &&
        !read_number(environment, "PALS_LOCAL_SIZE", rank->count, &rank->on_node))
        rank->on_node = slurm_tasks_on_node(environment);
    add_slurm_step(identity, environment);
    add_variable(identity, environment, "PALS_APID");
    add_variable(identity, environment, "I_MPI_HYDRA_UUID");
    return TRUE;
}

/* The number of ranks, from the head of the file that PALS leaves on each node; or 0. */
static guint pals_size(GStrv environment)
{
    struct {
        int version;
        size_t bytes;
        struct {
            size_t entry_bytes, offset;
            int count;
        } network_profiles, commands, ranks;
    } head;
    const char *path = g_environ_getenv(environment, "PALS_APINFO");
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return 0;
    gboolean whole = fread(&head, sizeof head, 1, file) == 1;
    fclose(file);
    return whole && head.version >= 1 && head.version <= NEWEST_PALS_FILE &&
                   (guint)head.ranks.count <= TC_MOST_RANKS
               ? (guint)head.ranks.count
               : 0;
}

/* With PMIx, PALS puts the size of the launch in no variable. */
static gboolean read_pals(TcRank *rank, GStrv environment, GString *identity)
{
    if (!read_number(environment, "PALS_RANKID", TC_MOST_RANKS - 1, &rank->number) ||
        !read_number(environment, "PALS_LOCAL_SIZE", TC_MOST_RANKS, &rank->on_node))
        return FALSE;
    add_variable(identity, environment, "PALS_APID");
    add_variable(identity, environment, "PMIX_NAMESPACE");
    rank->count = pals_size(environment);
    return TRUE;
}

gboolean tc_rank_read(TcRank *rank, GStrv environment)
{
    *rank = (TcRank){0};
    g_autoptr(GString) identity = g_string_new(NULL);
    /* An mpirun inside a Slurm job leaves its ranks the variables of the step that started it. */
    gboolean found = read_open_mpi(rank, environment, identity) ||
                     read_hydra(rank, environment, identity) ||
                     (!is_in_slurm_shell(environment) && (read_pmi(rank, environment, identity) ||
                                                          read_pals(rank, environment, identity) ||
                                                          read_slurm(rank, environment, identity)));
    g_string_append_printf(identity, "%u", rank->count);
    /* With no size, each rank gives the least that it can be, and the result takes the most. */
    gboolean unsized = !rank->count && rank->on_node;
    if (unsized)
        rank->count = MAX(rank->on_node, rank->number + 1);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity->str, -1);
    g_strlcpy(rank->launch, digest, sizeof rank->launch);
    rank->on_node = MIN(rank->on_node, rank->count);
    return found && (unsized || rank->count > 1) && rank->number < rank->count;
}
