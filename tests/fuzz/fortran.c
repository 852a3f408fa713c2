/* libFuzzer harness: any bytes, in each form, give well-formed routines. */
#include "lib/source/fortran/parse.h"

#include <stdint.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check(const TcRoutine *routine)
{
    TC_NODE_EACH (node, routine->body) {
        g_assert(node->extent.start <= node->extent.end);
        g_assert(!node->extent.text || node->extent.end <= node->extent.text->length);
        g_assert(node->kind != TC_NAME || node->symbol);
        g_assert(node->kind != TC_CONSTANT || node->text);
        g_assert(node->kind != TC_LOOP ||
                 (node->count == 4 && node->children[3]->kind == TC_BLOCK));
        g_assert(!node->target || node->target->parent);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *path = NULL;
    int descriptor = g_file_open_tmp(NULL, &path, NULL);
    gboolean is_written = write(descriptor, data, size) == (ssize_t)size;
    g_assert(is_written);
    close(descriptor);
    g_autoptr(TcSourceTexts) texts = tc_source_texts_new();
    tc_source_texts_get(texts, path);
    unlink(path);
    for (guint variant = 0; variant < 4; variant++) {
        const char *flags[] = {"-fopenmp", variant & 1 ? "-cpp" : NULL, NULL};
        g_autoptr(TcCompilation) compilation = tc_compilation_new(
            path, "/", flags, variant & 2 ? TC_DIALECT_FIXED : TC_DIALECT_FREE, NULL);
        g_autoptr(GPtrArray) compilations = g_ptr_array_new();
        g_ptr_array_add(compilations, compilation);
        g_autoptr(GPtrArray) units = tc_fortran_parse(compilations, texts);
        const TcUnit *unit = units->pdata[0];
        for (guint i = 0; i < unit->routines->len; i++)
            check(unit->routines->pdata[i]);
    }
    return 0;
}
