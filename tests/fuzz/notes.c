/* libFuzzer harness: any bytes, as a .note.threadcast section, give well-formed annotations. */
#include "lib/binary/notes.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(TcMarks) marks = {.annotations = tc_annotation_list_new()};
    tc_notes_parse(data, size, &marks);
    tc_annotation_list_tidy(marks.annotations);
    for (guint i = 0; i < marks.annotations->len; i++) {
        const TcAnnotation *annotation = marks.annotations->pdata[i];
        g_assert(annotation->kind && g_utf8_validate(annotation->name, -1, NULL));
    }
    return 0;
}
