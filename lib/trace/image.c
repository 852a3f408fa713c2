#include "lib/trace/image.h"

#include <string.h>

enum { RECORD = sizeof(struct trace_record), RACE_ATTEMPTS = 200 };

static gboolean is_valid_anchor(guint64 anchor)
{
    return anchor == trace_anchor(trace_anchor_start(anchor), trace_anchor_length(anchor));
}

/* Returns 0 if both copies are damaged. */
static guint64 read_anchor(const guint8 *copies, TcLoss *loss)
{
    guint64 anchors[2];
    memcpy(anchors, copies, sizeof anchors);
    for (int i = 0; i < 2; i++)
        loss->damaged += is_valid_anchor(anchors[i]) ? 0 : sizeof anchors[i];
    return is_valid_anchor(anchors[0]) ? anchors[0] : is_valid_anchor(anchors[1]) ? anchors[1] : 0;
}

static guint32 check_records(struct trace_record *records, guint32 count, guint32 *first_bad)
{
    guint32 bad = 0;
    for (guint32 i = count; i-- > 0;) {
        if (records[i].check != trace_record_check(&records[i], i)) {
            records[i] = (struct trace_record){0};
            *first_bad = i;
            bad++;
        }
    }
    return bad;
}

static gboolean is_valid_slot(const struct trace_counter *counter, int slot)
{
    return counter->slots[slot].check ==
           trace_slot_check(&counter->slots[slot].values, counter->check);
}

/* Returns false if it is damaged. The older values are still used if they are whole. */
static gboolean check_counter(struct trace_counter *counter, guint32 number)
{
    gboolean intact = counter->check == trace_counter_check(counter, number);
    if (!intact && number <= 1) { /* the keys of the clock and the status never differ */
        counter->kind_and_value = (guint32)(number ? TRACE_STATUS : TRACE_CLOCK) << 24;
        counter->argument = 0;
        counter->check = trace_counter_check(counter, number);
    }
    int slot = counter->selector == TRACE_SELECT_SECOND;
    if (!slot && counter->selector != TRACE_SELECT_FIRST) {
        intact = FALSE;
        slot = counter->slots[1].values.all[0] > counter->slots[0].values.all[0];
    }
    if (!is_valid_slot(counter, slot)) {
        intact = FALSE;
        slot = !slot;
    }
    if (counter->check == trace_counter_check(counter, number) && is_valid_slot(counter, slot)) {
        counter->slots[0] = counter->slots[slot];
        counter->selector = TRACE_SELECT_FIRST;
    } else {
        *counter = (struct trace_counter){0};
    }
    return intact;
}

/* A counter that is being updated can be caught halfway, so a bad one that changes is read again.
 */
static guint32 check_counters(struct trace_counter *counters, guint32 count, const guint8 *source)
{
    guint32 bad = 0;
    for (guint32 i = 0; i < count; i++) {
        for (int attempt = 1;; attempt++) {
            struct trace_counter seen = counters[i];
            if (check_counter(&counters[i], i))
                break;
            struct trace_counter again;
            memcpy(&again, source + i * sizeof again, sizeof again);
            if (attempt == RACE_ATTEMPTS ||
                memcmp((char *)&seen, (char *)&again, sizeof again) == 0) {
                bad += TRACE_COUNTER_RECORDS;
                break;
            }
            counters[i] = again;
        }
    }
    return bad;
}

/* Returns false if the writer got in the way, and the area should be read again. */
static gboolean read_area(TcTraceImage *image, enum trace_area area, const guint8 *bytes,
                          gsize size, TcLoss *loss)
{
    const guint8 *copies =
        bytes + offsetof(struct trace_header, anchors) + area * 2 * sizeof(guint64);
    guint64 anchor = read_anchor(copies, loss), start = trace_anchor_start(anchor);
    guint32 stored = trace_anchor_length(anchor);
    guint32 count = MIN(stored, start < size ? (size - start) / RECORD : 0);
    if (area == TRACE_COUNTERS)
        count -= count % TRACE_COUNTER_RECORDS;
    const guint8 *source = bytes + MIN(start, size);
    struct trace_record *records = g_memdup2(source, (gsize)count * RECORD);
    g_free(image->areas[area]);
    image->areas[area] = records;
    image->lengths[area] = count;

    guint32 first_bad = count;
    guint32 bad = area == TRACE_COUNTERS ? check_counters((struct trace_counter *)records,
                                                          count / TRACE_COUNTER_RECORDS, source)
                                         : check_records(records, count, &first_bad);
    guint64 now = read_anchor(copies, &(TcLoss){0});
    if (first_bad < count) {
        struct trace_record again;
        memcpy(&again, source + (gsize)first_bad * RECORD, sizeof again);
        if (now != anchor || again.check == trace_record_check(&again, first_bad)) {
            image->lengths[area] = first_bad;
            return FALSE;
        }
    }
    if (area == TRACE_ARCHIVE &&
        (trace_anchor_start(now) != start || trace_anchor_length(now) < stored))
        return FALSE;
    loss->stored += (guint64)stored * RECORD;
    loss->truncated += (guint64)(stored - count) * RECORD;
    loss->damaged += (guint64)bad * RECORD;
    loss->totals_lost |= area <= TRACE_COUNTERS && (!anchor || bad || count < stored);
    return TRUE;
}

TcTraceImage *tc_trace_image_new(const void *bytes, gsize size, TcTraceExtent extent)
{
    TcTraceImage *image = g_new0(TcTraceImage, 1);
    TcLoss *loss = &image->loss;
    struct trace_header header;
    image->version = TRACE_VERSION;
    if (size < sizeof header) {
        *loss = (TcLoss){.cut = sizeof header - size, .cut_files = 1, .totals_lost = TRUE};
        return image;
    }
    memcpy(&header, bytes, sizeof header);
    if (memcmp(header.magic, TRACE_MAGIC, sizeof header.magic) != 0 ||
        header.version_check != trace_check(header.version, 0)) {
        loss->damaged = offsetof(struct trace_header, anchors);
    } else if (header.version > TRACE_VERSION) {
        image->version = header.version;
        return image;
    }
    guint64 end = trace_anchor_start(read_anchor((const guint8 *)header.end, loss));
    loss->cut = end > size ? end - size : 0;

    /* Counters first and the catalog last, so that a running program's names are all there. */
    const enum trace_area order[] = {TRACE_COUNTERS, TRACE_JOURNAL, TRACE_ARCHIVE, TRACE_CATALOG};
    for (int i = extent == TC_TRACE_WHOLE ? 0 : TRACE_AREAS - 1; i < TRACE_AREAS; i++)
        for (int attempt = 0; attempt < RACE_ATTEMPTS; attempt++)
            if (read_area(image, order[i], bytes, size, loss))
                break;
    loss->cut_files = loss->cut || loss->truncated;
    loss->damaged_files = loss->damaged > 0;
    return image;
}

TcTraceImage *tc_trace_image_load(const char *path, TcTraceExtent extent, GError **error)
{
    TcTraceImage *image = NULL;
    /* A file that grows after it is mapped looks cut short, until it is mapped again. */
    for (gsize mapped = G_MAXSIZE;;) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
        if (file && g_mapped_file_get_length(file) == mapped)
            return image;
        g_clear_pointer(&image, tc_trace_image_free);
        if (!file)
            return NULL;
        mapped = g_mapped_file_get_length(file);
        image = tc_trace_image_new(g_mapped_file_get_contents(file), mapped, extent);
        if (!image->loss.cut_files)
            return image;
    }
}

void tc_trace_image_free(TcTraceImage *image)
{
    for (int i = 0; i < TRACE_AREAS; i++)
        g_free(image->areas[i]);
    g_free(image);
}

static gsize aligned(gsize bytes)
{
    return (bytes + TRACE_ALIGNMENT - 1) / TRACE_ALIGNMENT * TRACE_ALIGNMENT;
}

GBytes *tc_trace_image_serialize(const TcTraceImage *image)
{
    struct trace_header header = {.version = TRACE_VERSION,
                                  .version_check = trace_check(TRACE_VERSION, 0)};
    memcpy(header.magic, TRACE_MAGIC, sizeof header.magic);
    gsize size = aligned(sizeof header);
    for (int i = 0; i < TRACE_AREAS; i++) {
        header.anchors[i][0] = header.anchors[i][1] = trace_anchor(size, image->lengths[i]);
        size += aligned((gsize)image->lengths[i] * RECORD);
    }
    header.end[0] = header.end[1] = trace_anchor(size, 0);
    guint8 *bytes = g_malloc0(size);
    memcpy(bytes, &header, sizeof header);
    for (int i = 0; i < TRACE_AREAS; i++)
        if (image->lengths[i])
            memcpy(bytes + trace_anchor_start(header.anchors[i][0]), image->areas[i],
                   (gsize)image->lengths[i] * RECORD);
    return g_bytes_new_take(bytes, size);
}

const struct trace_counter *tc_trace_image_counter(const TcTraceImage *image, guint32 number,
                                                   enum trace_kind kind)
{
    if (number >= image->lengths[TRACE_COUNTERS] / TRACE_COUNTER_RECORDS)
        return NULL;
    const struct trace_counter *counter =
        (const struct trace_counter *)image->areas[TRACE_COUNTERS] + number;
    return counter->kind_and_value >> 24 == kind ? counter : NULL;
}

void tc_loss_add(TcLoss *total, const TcLoss *part)
{
    total->stored += part->stored;
    total->cut += part->cut;
    total->truncated += part->truncated;
    total->damaged += part->damaged;
    total->cut_files += part->cut_files;
    total->damaged_files += part->damaged_files;
    total->totals_lost |= part->totals_lost;
}

static int compare_paths(gconstpointer first, gconstpointer second)
{
    return strcmp(*(char *const *)first, *(char *const *)second);
}

gboolean tc_trace_holds_samples(const char *path)
{
    return g_str_has_suffix(path, TRACE_SAMPLES_SUFFIX);
}

GPtrArray *tc_trace_files(const char *directory)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) listing = g_dir_open(directory, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(directory, name, NULL);
        if ((g_str_has_suffix(name, TRACE_SUFFIX) || tc_trace_holds_samples(name)) &&
            g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}
