/* The library that is preloaded into every process of the user's build. It does nothing except in a
 * compiler and the processes below it, where it logs the command and the files that are opened. */
#pragma once

#include "spy/build_log.h"

/* Whether this process is part of a command that is logged. */
bool spy_is_logging(void);

/* Where threadcast wants the logs. */
const char *spy_folder(void);

void spy_log(TcSpyEntry entry, const char *first, const char *second, const char *third);

/* Whether the canonical `path` is one of the compiler's own files. */
bool spy_is_compilers_file(const char *path);

/* The C library's `open`, which logs nothing. */
int spy_open(const char *path, int flags);

typedef struct {
    const char *bytes; /* NULL if it is no regular file, or cannot be read */
    size_t size;
} SpyFile;

SpyFile spy_map(const char *path);
void spy_unmap(SpyFile file);

/* `touch` is about to make this file look generated. */
void spy_note_touched(const char *path);

void spy_log_read(const char *path);
void spy_log_opened(const char *path);
void spy_log_written(const char *path);
