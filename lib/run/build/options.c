#include "lib/run/build/options.h"

#include <string.h>

gboolean tc_word_matches(const char *word, const char *patterns)
{
    while (*patterns) {
        const size_t length = strcspn(patterns, " ");
        const gboolean is_prefix = patterns[length - 1] == '*';
        if (!strncmp(word, patterns, length - is_prefix) && (is_prefix || !word[length]))
            return TRUE;
        patterns += length + (patterns[length] == ' ');
    }
    return FALSE;
}

gboolean tc_option_next(const GPtrArray *words, guint *at, TcOption *option)
{
    static const char with_value[] =
        "-o -x -I -J -D -U -L -l -B -T -u -z -e -A -MF -MT -MQ -MJ -include -imacros -isystem "
        "-iquote -idirafter -isysroot -iprefix -iwithprefix -iwithprefixbefore -imultilib "
        "-include-pch -Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm -target --param --sysroot "
        "-aux-info -dumpbase -dumpbase-ext -dumpdir -specs -wrapper -rpath -soname --output "
        "-fintrinsic-modules-path --serialize-diagnostics";
    if (*at >= words->len)
        return FALSE;
    *option = (TcOption){words->pdata[(*at)++], NULL};
    if (*at < words->len && tc_word_matches(option->word, with_value))
        option->value = words->pdata[(*at)++];
    return TRUE;
}

const char *tc_option_value(const TcOption *option, const char *name)
{
    if (option->value)
        return g_str_equal(option->word, name) ? option->value : NULL;
    return g_str_has_prefix(option->word, name) ? option->word + strlen(name) : NULL;
}

void tc_words_add(GPtrArray *words, ...)
{
    va_list rest;
    va_start(rest, words);
    for (const char *word; (word = va_arg(rest, const char *));)
        g_ptr_array_add(words, g_strdup(word));
    va_end(rest);
}

void tc_option_add(GPtrArray *words, const TcOption *option)
{
    tc_words_add(words, option->word, option->value, NULL);
}

gboolean tc_option_is_for_linker(const TcOption *option)
{
    return option->word[0] != '-' ||
           tc_word_matches(option->word, "-l* -L* -Wl,* -Xlinker -T* -u -z -e -s -r -shared* "
                                         "-static* -rdynamic -pie -no-pie -nostdlib -nostartfiles "
                                         "-nodefaultlibs -fuse-ld=* -rpath");
}

gboolean tc_option_is_side_output(const TcOption *option)
{
    return tc_word_matches(option->word,
                           "-MD -MMD -MP -MG -MF* -MT* -MQ* -MJ* -Wp,-M* -save-temps* "
                           "--save-temps* -aux-info -dumpbase* -dumpdir -fdump-* -fopt-info* "
                           "-fstack-usage -fcallgraph-info* -ftime-trace* -fprofile-note=* "
                           "-fsave-optimization-record* -foptimization-record-file=* -Wa,-a* "
                           "--serialize-diagnostics -fdeps-*");
}
