/* Parses C and C++ that a test gives, and shows the tree on one line. */
#pragma once

#include "lib/source/compilation.h"

/* As "(if (< a b) {(= m a)})". The caller frees it. */
char *dump_node(const TcNode *node);

/* Points the parser at the helper in the build tree. */
void use_built_parser(void);

/* A new directory, which is removed at exit with what write_scratch put there. */
const char *scratch_directory(void);
const char *write_scratch(const char *name, const char *text);

/* `name` says the language by its suffix, and `flags` are separated by blanks. The unit lasts until
 * the next call. */
const TcUnit *parse_text(const char *name, const char *text, const char *flags);

const TcRoutine *routine_named(const TcUnit *unit, const char *name);

#define expect_dump(node, expected)                                                                \
    do {                                                                                           \
        g_autofree char *dumped = dump_node(node);                                                 \
        cr_expect_str_eq(dumped, expected, "got %s", dumped);                                      \
    } while (0)
