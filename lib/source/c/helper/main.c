/* usage: threadcast-parse-c c|c++ DIRECTORY FILE [FLAG...]
 * Writes the file's TcUnit to stdout. It is a program of its own so that threadcast neither loads
 * LLVM nor dies with it. */
#include "lib/source/c/helper/lowering.h"
#include "lib/source/c/transfer.h"

#include <stdio.h>

int main(int count, char **arguments)
{
    if (count < 4) {
        fputs("usage: threadcast-parse-c c|c++ DIRECTORY FILE [FLAG...]\n", stderr);
        return 2;
    }
    const TcCompilation compilation = {.path = arguments[3],
                                       .directory = arguments[2],
                                       .flags = arguments + 4,
                                       .dialect = g_str_equal(arguments[1], "c") ? TC_DIALECT_C
                                                                                 : TC_DIALECT_CXX};
    CXIndex index = clang_createIndex(0, 0);
    CXTranslationUnit parsed = translate(index, &compilation);
    if (!parsed) {
        fputs("libclang could not read it\n", stderr);
        clang_disposeIndex(index);
        return 1;
    }
    g_autoptr(TcSourceTexts) texts = tc_source_texts_new();
    g_autoptr(TcUnit) unit = tc_unit_new(compilation.path);
    lower_unit(parsed, unit, compilation.dialect, texts);
    clang_disposeTranslationUnit(parsed);
    clang_disposeIndex(index);
    g_autofree char *encoded = tc_unit_encode(unit);
    return fputs(encoded, stdout) < 0 || fflush(stdout) != 0;
}
