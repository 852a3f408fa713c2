/* libFuzzer harness: any bytes, in each language, give well-formed annotations in order. */
#include "lib/source/scanner.h"

#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (TcLanguage language = TC_LANGUAGE_C; language <= TC_LANGUAGE_FREE_FORTRAN; language++) {
        g_autoptr(GPtrArray) found = tc_scan_text((const char *)data, size, language, "file");
        guint previous_line = 1;
        for (guint i = 0; i < found->len; i++) {
            const TcAnnotation *annotation = found->pdata[i];
            g_assert(!annotation->name || g_utf8_validate(annotation->name, -1, NULL));
            g_assert(previous_line <= annotation->line);
            g_assert(annotation->line <= annotation->last_line && annotation->last_line <= size);
            previous_line = annotation->last_line;
        }
    }
    return 0;
}
