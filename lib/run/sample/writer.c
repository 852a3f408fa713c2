#include "lib/run/sample/writer.h"

#include "annotate/store.h"

#include <string.h>
#include <unistd.h>

enum {
    MOST_FILES = 256, /* of up to 65,536 stack entries each */
    /* In later files a stack keeps only its two ends, so that there are far fewer. */
    FILES_OF_WHOLE_STACKS = 4,
    OUTER_FRAMES_KEPT = 8,
    INNER_FRAMES_KEPT = 2,
    MOST_THREADS = 256,    /* kept apart; a program may start millions */
    MOST_ACCESSES = 16384, /* instructions, so that the stacks keep most of the room */
    SHORTEST_PERIOD_NANOSECONDS = 50000000,
    PERIODS_PER_AGE = 32, /* so that their number grows with the logarithm of the run */
};

typedef struct {
    guint64 key[3];
    guint32 counter;
    union trace_values values;
} Entry;

struct TcStackWriter {
    char *directory;
    struct tcr_store *store; /* NULL if there is no file */
    guint files, threads, accesses;
    GHashTable *entries, *modules;
    const Entry *latest; /* that a sample was added to */
    guint32 period;
    guint64 period_start;
};

static guint hash_entry(gconstpointer data)
{
    const Entry *entry = data;
    return trace_check(entry->key[0], entry->key[1] + 31 * entry->key[2]);
}

static gboolean equal_entries(gconstpointer first, gconstpointer second)
{
    return memcmp(((const Entry *)first)->key, ((const Entry *)second)->key,
                  sizeof((Entry){0}).key) == 0;
}

TcStackWriter *tc_stack_writer_new(const char *directory)
{
    TcStackWriter *writer = g_new(TcStackWriter, 1);
    *writer =
        (TcStackWriter){.directory = g_strdup(directory),
                        .entries = g_hash_table_new_full(hash_entry, equal_entries, g_free, NULL),
                        .modules = g_hash_table_new(NULL, NULL)};
    return writer;
}

static void close_file(TcStackWriter *writer)
{
    if (writer->store)
        tcr_store_unmap(writer->store);
    g_clear_pointer(&writer->store, g_free);
    g_hash_table_remove_all(writer->entries);
    g_hash_table_remove_all(writer->modules);
    writer->threads = 0;
}

void tc_stack_writer_free(TcStackWriter *writer)
{
    close_file(writer);
    g_hash_table_unref(writer->entries);
    g_hash_table_unref(writer->modules);
    g_free(writer->directory);
    g_free(writer);
}

/* Leaves the current file in use if there can be no other. */
static gboolean start_file(TcStackWriter *writer)
{
    if (writer->files >= MOST_FILES || strlen(writer->directory) >= TRACE_MAX_PATH)
        return FALSE;
    g_autofree struct tcr_store *store = g_new0(struct tcr_store, 1);
    g_snprintf(store->path, sizeof store->path, "%s/%d-%u" TRACE_SAMPLES_SUFFIX, writer->directory,
               (int)getpid(), writer->files++);
    tcr_store_forget_growth();
    if (tcr_store_create(store) != 0) {
        tcr_store_unmap(store);
        return FALSE;
    }
    tcr_store_add_counter(store, TRACE_CLOCK, 0, 0);
    tcr_store_add_counter(store, TRACE_STATUS, 0, 0);
    tcr_store_publish(store);
    close_file(writer);
    writer->store = g_steal_pointer(&store);
    return TRUE;
}

/* `extra` is the rest of its identity, and is stored as its first value. */
static Entry *entry_for(TcStackWriter *writer, enum trace_kind kind, guint32 value,
                        guint32 argument, guint64 extra)
{
    Entry wanted = {.key = {(guint64)kind << 32 | value, argument, extra}, .values.all[0] = extra};
    Entry *entry = g_hash_table_lookup(writer->entries, &wanted);
    if (entry || (wanted.counter = tcr_store_add_counter(writer->store, kind, value, argument)) ==
                     TRACE_NONE)
        return entry;
    tcr_store_set_counter(writer->store, wanted.counter, &wanted.values);
    g_hash_table_add(writer->entries, entry = g_memdup2(&wanted, sizeof wanted));
    return entry;
}

/* From 1; 0 for none. */
static guint32 module_number(TcStackWriter *writer, const TcTraceModule *module)
{
    guint32 number = GPOINTER_TO_UINT(g_hash_table_lookup(writer->modules, module));
    if (number || !module)
        return number;
    const struct tcr_text parts[] = {{module->build_id, strlen(module->build_id) + 1},
                                     {module->path, strlen(module->path)}};
    number = g_hash_table_size(writer->modules) + 1;
    tcr_store_add_entry(writer->store, TRACE_MODULE, number, parts, 2);
    g_hash_table_insert(writer->modules, (gpointer)module, GUINT_TO_POINTER(number));
    return number;
}

static Entry *root_entry(TcStackWriter *writer, const TcStackRoot *root)
{
    if (root->beacon)
        return entry_for(writer, TRACE_SITE_ROOT, 0, root->context, root->beacon);
    Entry wanted = {.key = {(guint64)TRACE_THREAD_ROOT << 32, root->thread, root->process}};
    gboolean known = g_hash_table_contains(writer->entries, &wanted),
             apart = known || writer->threads < MOST_THREADS;
    writer->threads += apart && !known;
    Entry *entry = entry_for(writer, TRACE_THREAD_ROOT, 0, apart ? root->thread : 0,
                             apart ? root->process : 0);
    if (entry && apart &&
        strncmp(entry->values.thread.name, root->name, sizeof entry->values.thread.name) != 0) {
        g_strlcpy(entry->values.thread.name, root->name, sizeof entry->values.thread.name);
        tcr_store_set_counter(writer->store, entry->counter, &entry->values);
    }
    return entry;
}

/* A call that is already on the stack is left out, so that a recursion makes few stacks. */
static Entry *leaf_entry(TcStackWriter *writer, const TcStackRoot *root, const GArray *frames)
{
    g_autoptr(GArray) path = g_array_sized_new(FALSE, FALSE, sizeof(TcStackFrame), frames->len);
    Entry *entry = root_entry(writer, root);
    for (guint i = frames->len; entry && i-- > 0;) {
        static const TcStackFrame unknown = {0};
        gboolean is_cut = writer->files > FILES_OF_WHOLE_STACKS && i >= INNER_FRAMES_KEPT &&
                          frames->len - i > OUTER_FRAMES_KEPT;
        const TcStackFrame *frame = is_cut ? &unknown : &g_array_index(frames, TcStackFrame, i);
        guint seen = 0;
        while (i && seen < path->len &&
               memcmp(&g_array_index(path, TcStackFrame, seen), frame, sizeof *frame) != 0)
            seen++;
        if (i && seen < path->len)
            continue;
        g_array_append_val(path, *frame);
        entry = entry_for(writer, TRACE_STACK, module_number(writer, frame->module), entry->counter,
                          frame->address);
    }
    return entry;
}

static gboolean add(TcStackWriter *writer, const TcStackRoot *root, const GArray *frames,
                    enum trace_wait kind, guint64 nanoseconds, guint64 in_kernel)
{
    for (int attempt = 0; attempt < 2; attempt++) {
        Entry *entry = writer->store ? leaf_entry(writer, root, frames) : NULL;
        if (entry && kind != TRACE_WAITS)
            entry = entry_for(writer, TRACE_WAIT, kind, entry->counter, 0);
        if (entry) {
            entry->values.stack.nanoseconds += nanoseconds;
            entry->values.stack.kernel += in_kernel;
            entry->values.stack.samples++;
            writer->latest = entry;
            tcr_store_set_counter(writer->store, entry->counter, &entry->values);
            return TRUE;
        }
        if (!start_file(writer))
            break;
    }
    return FALSE;
}

gboolean tc_stack_writer_add_cpu(TcStackWriter *writer, const TcStackRoot *root,
                                 const GArray *frames, guint64 nanoseconds, guint64 in_kernel)
{
    return add(writer, root, frames, TRACE_WAITS, nanoseconds, in_kernel);
}

gboolean tc_stack_writer_add_wait(TcStackWriter *writer, const TcStackRoot *root,
                                  const GArray *frames, enum trace_wait kind, guint64 nanoseconds)
{
    return add(writer, root, frames, kind, nanoseconds, 0);
}

void tc_stack_writer_add_access(TcStackWriter *writer, const TcNearbyAccess *access,
                                guint64 nanoseconds)
{
    const Entry *leaf = writer->latest;
    Entry *entry = writer->accesses < MOST_ACCESSES
                       ? entry_for(writer, TRACE_ACCESS, (guint32)leaf->key[0], leaf->key[1],
                                   leaf->key[2] + access->distance)
                       : NULL;
    if (!entry)
        return;
    __typeof__(entry->values.access) *seen = &entry->values.access;
    gboolean is_first = !seen->samples++;
    writer->accesses += is_first;
    seen->low = is_first ? access->address : MIN(seen->low, access->address);
    seen->high = MAX(seen->high, access->address + access->size);
    seen->repeats += seen->last / TRACE_CACHE_LINE == access->address / TRACE_CACHE_LINE;
    seen->last = access->address;
    seen->microseconds = MIN(seen->microseconds + nanoseconds / 1000, G_MAXUINT32);
    seen->size = access->size;
    seen->reads = access->reads;
    seen->writes = access->writes;
    seen->on_stack = access->on_stack;
    seen->is_atomic |= access->is_atomic;
    tcr_store_set_counter(writer->store, entry->counter, &entry->values);
}

void tc_stack_writer_add_activity(TcStackWriter *writer, guint running, guint64 nanoseconds,
                                  guint64 elapsed)
{
    if (!writer->store && !start_file(writer))
        return;
    if (elapsed - writer->period_start >
        MAX(SHORTEST_PERIOD_NANOSECONDS, writer->period_start / PERIODS_PER_AGE)) {
        writer->period++;
        writer->period_start = elapsed;
    }
    Entry *entries[] = {entry_for(writer, TRACE_CONCURRENCY, 0, running, 0),
                        entry_for(writer, TRACE_PERIOD, 0, writer->period, writer->period_start)};
    for (gsize i = 0; i < G_N_ELEMENTS(entries); i++) {
        if (!entries[i])
            continue;
        entries[i]->values.activity.nanoseconds += nanoseconds;
        entries[i]->values.activity.running += running * nanoseconds;
        tcr_store_set_counter(writer->store, entries[i]->counter, &entries[i]->values);
    }
}
