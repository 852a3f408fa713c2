/* Stand-ins for the user's names. They are numbered as they are met, so they tell nothing. */
#pragma once

#include <glib.h>

typedef struct TcAliases TcAliases;

TcAliases *tc_aliases_new(void);
void tc_aliases_free(TcAliases *aliases);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcAliases, tc_aliases_free)

/* "site3" for a name of the sort "site". A source file keeps its extension. With no sort, any alias
 * that the name already has will do. It lasts as long as `aliases` and `name` do. */
const char *tc_alias(TcAliases *aliases, const char *sort, const char *name);

/* A directive or an annotation, with an alias for each word that is not a keyword. The caller frees
 * it. */
char *tc_alias_code(TcAliases *aliases, const char *code);
