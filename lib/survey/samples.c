#include "lib/survey/samples.h"

enum { MOST_THREADS_RUNNING = 1 << 16 };

static void clear_root(gpointer root)
{
    g_free(((TcCallRoot *)root)->name);
}

TcSamples *tc_samples_new(void)
{
    TcSamples *samples = g_new(TcSamples, 1);
    *samples = (TcSamples){.nodes = g_array_new(FALSE, FALSE, sizeof(TcCallNode)),
                           .roots = g_array_new(FALSE, FALSE, sizeof(TcCallRoot)),
                           .waits = g_array_new(FALSE, FALSE, sizeof(TcWait)),
                           .accesses = g_array_new(FALSE, FALSE, sizeof(TcSampledAccess)),
                           .concurrency = g_array_new(FALSE, TRUE, sizeof(double)),
                           .periods = g_array_new(FALSE, FALSE, sizeof(TcActivity)),
                           .children = g_hash_table_new(NULL, NULL)};
    g_array_set_clear_func(samples->roots, clear_root);
    return samples;
}

void tc_samples_free(TcSamples *samples)
{
    g_array_unref(samples->nodes);
    g_array_unref(samples->roots);
    g_array_unref(samples->waits);
    g_array_unref(samples->accesses);
    g_array_unref(samples->concurrency);
    g_array_unref(samples->periods);
    g_hash_table_unref(samples->children);
    g_free(samples);
}

guint tc_samples_child(TcSamples *samples, guint parent, const TcSampledCode *code)
{
    gpointer key = GSIZE_TO_POINTER(((gsize)code->number << 32) +
                                    (guint32)(parent * 2654435761u + code->number));
    guint child = GPOINTER_TO_UINT(g_hash_table_lookup(samples->children, key));
    if (!child) {
        TcCallNode node = {
            .code = code, .parent = parent, .root = tc_call_node(samples, parent)->root};
        child = samples->nodes->len;
        g_array_append_val(samples->nodes, node);
        g_hash_table_insert(samples->children, key, GUINT_TO_POINTER(child));
    }
    return child;
}

guint tc_samples_root(TcSamples *samples, TcCallRoot root)
{
    for (guint i = 0; i < samples->roots->len; i++) {
        const TcCallRoot *known = &g_array_index(samples->roots, TcCallRoot, i);
        if (known->process == root.process && known->thread == root.thread &&
            known->beacon == root.beacon && known->context == root.context) {
            g_free(root.name);
            return known->node;
        }
    }
    TcCallNode node = {.parent = root.node = samples->nodes->len, .root = samples->roots->len};
    g_array_append_val(samples->nodes, node);
    g_array_append_val(samples->roots, root);
    return root.node;
}

static void add_activity(TcSamples *samples, enum trace_kind kind,
                         const struct trace_counter *counter)
{
    const union trace_values *values = &counter->slots[0].values;
    TcActivity activity = {1e-9 * (double)values->activity.start,
                           1e-9 * (double)values->activity.nanoseconds,
                           1e-9 * (double)values->activity.running};
    if (kind == TRACE_PERIOD && activity.seconds > 0)
        g_array_append_val(samples->periods, activity);
    if (kind != TRACE_CONCURRENCY || counter->argument > MOST_THREADS_RUNNING)
        return;
    g_array_set_size(samples->concurrency, MAX(samples->concurrency->len, counter->argument + 1));
    g_array_index(samples->concurrency, double, counter->argument) += activity.seconds;
}

static guint descend(TcSamples *samples, guint node, const TcCodeAt *place)
{
    for (guint i = 0; i < place->chain->len; i++)
        node = tc_samples_child(samples, node, place->chain->pdata[i]);
    return node;
}

static void add_access(TcSamples *samples, guint caller, const TcCodeAt *place,
                       const union trace_values *values)
{
    TcSampledAccess access = {.node = descend(samples, caller, place),
                              .place = place,
                              .low = values->access.low,
                              .high = values->access.high,
                              .size = values->access.size,
                              .reads = values->access.reads,
                              .writes = values->access.writes,
                              .on_stack = values->access.on_stack,
                              .is_atomic = values->access.is_atomic,
                              .seconds = 1e-6 * values->access.microseconds,
                              .samples = values->access.samples,
                              .repeats = values->access.repeats};
    if (access.samples && access.low < access.high)
        g_array_append_val(samples->accesses, access);
}

void tc_samples_add(TcSamples *samples, const TcTraceImage *image, TcCodeLookup lookup,
                    gpointer data)
{
    g_autoptr(TcTraceCatalog) catalog = tc_trace_catalog_new(image);
    guint count = image->lengths[TRACE_COUNTERS] / TRACE_COUNTER_RECORDS;
    g_autofree guint *nodes = g_new0(guint, count + 1); /* from 1 */
    g_autofree TcWait *callers = g_new(TcWait, count + 1);
    for (guint i = 0; i < count; i++) {
        const struct trace_counter *counter =
            (const struct trace_counter *)image->areas[TRACE_COUNTERS] + i;
        const union trace_values *values = &counter->slots[0].values;
        enum trace_kind kind = counter->kind_and_value >> 24;
        guint32 value = counter->kind_and_value & 0xffffff;
        guint parent = (kind == TRACE_STACK || kind == TRACE_WAIT || kind == TRACE_ACCESS) &&
                               counter->argument < i
                           ? nodes[counter->argument]
                           : 0;
        callers[i] = parent ? callers[counter->argument] : TC_WAIT_NOWHERE;
        double seconds = 1e-9 * (double)values->stack.nanoseconds;
        const TcTraceModule *module =
            g_hash_table_lookup(catalog->modules, GUINT_TO_POINTER(value));
        if (kind == TRACE_THREAD_ROOT) {
            nodes[i] =
                1 + tc_samples_root(samples,
                                    (TcCallRoot){.process = (guint)values->thread.process,
                                                 .thread = counter->argument,
                                                 .name = g_strndup(values->thread.name,
                                                                   sizeof values->thread.name)});
        } else if (kind == TRACE_SITE_ROOT) {
            nodes[i] = 1 + tc_samples_root(samples, (TcCallRoot){.beacon = (guint32)values->all[0],
                                                                 .context = counter->argument});
        } else if (kind == TRACE_STACK) {
            /* One whose caller was lost to damage still counts for itself. */
            guint node = parent ? parent - 1 : tc_samples_root(samples, (TcCallRoot){0});
            const TcCodeAt *frame = lookup(data, module, values->stack.address);
            node = descend(samples, node, frame);
            callers[i] = tc_wait_descend(callers[i], frame);
            nodes[i] = node + 1;
            tc_call_node(samples, node)->self += seconds;
            tc_call_node(samples, node)->kernel +=
                MIN(1e-9 * (double)values->stack.kernel, seconds);
            tc_call_node(samples, node)->samples += values->stack.samples;
            samples->seconds += seconds;
            samples->count += values->stack.samples;
        } else if (kind == TRACE_WAIT && parent && value < TRACE_WAITS) {
            tc_call_node(samples, parent - 1)->waited += seconds;
            tc_waits_add(samples->waits, callers[i], value, seconds);
        } else if (kind == TRACE_ACCESS && parent) {
            add_access(samples, parent - 1, lookup(data, module, values->access.address), values);
        } else {
            add_activity(samples, kind, counter);
        }
    }
    tc_samples_add_up(samples);
}

void tc_samples_absorb(TcSamples *samples, const TcSamples *other, const guint *roots)
{
    g_autofree guint *places = g_new0(guint, other->nodes->len + 1);
    for (guint i = 0; i < other->nodes->len; i++) {
        const TcCallNode *node = tc_call_node(other, i);
        places[i] = node->code ? tc_samples_child(samples, places[node->parent], node->code)
                               : roots[node->root];
        TcCallNode *sum = tc_call_node(samples, places[i]);
        sum->self += node->self;
        sum->total += node->total;
        sum->waited += node->waited;
        sum->kernel += node->kernel;
        sum->samples += node->samples;
    }
    for (guint i = samples->accesses->len ? G_MAXUINT : 0; i < other->accesses->len; i++) {
        TcSampledAccess access = g_array_index(other->accesses, TcSampledAccess, i);
        access.node = places[access.node];
        g_array_append_val(samples->accesses, access);
    }
    samples->count += other->count;
    samples->seconds += other->seconds;
    g_autoptr(GArray) waits =
        g_array_append_vals(samples->waits, other->waits->data, other->waits->len);
    samples->waits = tc_waits_ranked(waits);
    if (samples->periods->len)
        return;
    g_array_append_vals(samples->periods, other->periods->data, other->periods->len);
    g_array_append_vals(g_array_set_size(samples->concurrency, 0), other->concurrency->data,
                        other->concurrency->len);
}

void tc_samples_add_up(TcSamples *samples)
{
    for (guint i = 0; i < samples->nodes->len; i++)
        tc_call_node(samples, i)->total = tc_call_node(samples, i)->self;
    for (guint i = samples->nodes->len; i-- > 0;)
        if (tc_call_node(samples, i)->code)
            tc_call_node(samples, tc_call_node(samples, i)->parent)->total +=
                tc_call_node(samples, i)->total;
}
