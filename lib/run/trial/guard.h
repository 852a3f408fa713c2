/* Finds a program's first write outside its private copy, before it happens. The kernel holds each
 * system call that could be one until the guard has looked at it. */
#pragma once

#include "lib/run/trial/private_copy.h"

typedef struct TcGuard TcGuard;

/* For a child, just before exec. Returns the descriptor on which its calls and those of its
 * descendants are heard, or -1 with errno. */
int tc_guard_install(void);

/* The program may also write in the folder `temporary`. Both must outlive the guard. */
TcGuard *tc_guard_new(const TcPrivateCopy *copy, const char *temporary);
void tc_guard_free(TcGuard *guard);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TcGuard, tc_guard_free)

/* Hears one call. If that strays or cannot be judged it is left waiting, and the caller must end
 * the program. */
gboolean tc_guard_hear(TcGuard *guard, int listener, GError **error);
gboolean tc_guard_has_found(const TcGuard *guard);

/* After the run: the stray file, or a temporary one that it left behind, or NULL. The caller frees
 * it. */
char *tc_guard_stray_file(const TcGuard *guard);
