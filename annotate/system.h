/* Memory and files for a guest: no malloc, which the program may be inside of, and no call that is
 * a cancellation point. */
#pragma once

#include <stddef.h>
#include <sys/types.h>

/* Zeroed, or NULL. */
void *tcr_pages_new(size_t bytes);
/* NULL leaves the old pages as they were. */
void *tcr_pages_resize(void *pages, size_t bytes, size_t new_bytes);
void tcr_pages_free(void *pages, size_t bytes);

struct tcr_arena {
    char *next;
    size_t left;
};

/* Zeroed and never freed, or NULL. */
void *tcr_arena_take(struct tcr_arena *arena, size_t bytes);
char *tcr_arena_copy(struct tcr_arena *arena, const char *text, size_t length);

int tcr_open(const char *path, int flags);
void tcr_close(int descriptor);
ssize_t tcr_read(int descriptor, void *buffer, size_t bytes);
