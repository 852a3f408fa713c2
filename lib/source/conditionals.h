/* Follows #if and its relatives, to tell which lines no build can reach. Private to lib/source. */
#pragma once

#include <glib.h>

typedef struct TcConditionals TcConditionals;

TcConditionals *tc_conditionals_new(void);
void tc_conditionals_free(TcConditionals *conditionals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcConditionals, tc_conditionals_free)

/* Takes any directive, from its # on. Only the constants 0 and 1 are evaluated. */
void tc_conditionals_read(TcConditionals *conditionals, const char *directive, gsize length);

gboolean tc_conditionals_exclude(const TcConditionals *conditionals);
