/* Fuzzes the trace reader, and the model and report behind it. Checksums would stop nearly every
 * input at the door, so each is also read with its checksums made good. */
#include "lib/report/render.h"
#include "lib/report/suitability.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void report(const TcTraceImage *image)
{
    g_autoptr(TcResult) result = g_new0(TcResult, 1);
    result->manifest = tc_manifest_new();
    result->names = tc_names_new(&(TcSearch){0});
    result->recording = tc_recording_new();
    result->problems = g_ptr_array_new();
    result->seconds = 1;
    result->code = tc_code_index_new(tc_names_search(result->names));
    result->samples = tc_samples_new();
    tc_code_index_resolve(result->code, image, result->samples);
    tc_recording_add(result->recording, image, result->names);

    g_autoptr(TcMachine) machine = tc_machine_built_in();
    g_autoptr(GArray) threads = g_array_new(FALSE, FALSE, sizeof(guint));
    g_array_append_vals(threads, &(guint){3}, 1);
    const TcQuestion question = {.machine = machine,
                                 .runtime = image->lengths[TRACE_ARCHIVE] % TC_RUNTIMES,
                                 .threads = threads};
    g_autoptr(TcReport) document = tc_suitability_report(result, &question, NULL);
    g_free(tc_render(document, (TcRendering){.format = TC_FORMAT_TEXT}));
}

static void seal_counter(guint8 *bytes, guint32 number)
{
    struct trace_counter counter;
    memcpy(&counter, bytes, sizeof counter);
    counter.check = trace_counter_check(&counter, number);
    for (int slot = 0; slot < 2; slot++)
        counter.slots[slot].check = trace_slot_check(&counter.slots[slot].values, counter.check);
    memcpy(bytes, &counter, sizeof counter);
}

static void seal_record(guint8 *bytes, guint32 index)
{
    struct trace_record record;
    memcpy(&record, bytes, sizeof record);
    record.check = trace_record_check(&record, index);
    memcpy(bytes, &record, sizeof record);
}

static void seal(guint8 *bytes, size_t size)
{
    struct trace_header header;
    memcpy(&header, bytes, sizeof header);
    for (int area = 0; area < TRACE_AREAS; area++) {
        guint64 start = trace_anchor_start(header.anchors[area][0]);
        header.anchors[area][0] = trace_anchor(start, trace_anchor_length(header.anchors[area][0]));
        size_t step =
            area == TRACE_COUNTERS ? sizeof(struct trace_counter) : sizeof(struct trace_record);
        size_t end = MIN(size, start + trace_anchor_length(header.anchors[area][0]) *
                                           sizeof(struct trace_record));
        for (guint32 i = 0; start + (i + 1) * step <= end; i++)
            (area == TRACE_COUNTERS ? seal_counter : seal_record)(bytes + start + i * step, i);
    }
    memcpy(bytes, &header, sizeof header);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tc_trace_image_free(tc_trace_image_new(data, size, TC_TRACE_WHOLE));
    if (size < sizeof(struct trace_header))
        return 0;
    g_autofree guint8 *sealed = g_memdup2(data, size);
    seal(sealed, size);
    g_autoptr(TcTraceImage) image = tc_trace_image_new(sealed, size, TC_TRACE_WHOLE);
    report(image);
    return 0;
}
